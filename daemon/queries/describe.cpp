#include "queries/describe.h"

#include <set>
#include <unordered_set>

#include "analysis/provenance/provenance.h"
#include "queries/common/selection.h"
#include "queries/common/source_files.h"
#include "queries/references.h"
#include "support/text.h"

namespace irnav {
namespace {

// Converts the first hundred items, and counts the others.
template <typename Items, typename Convert>
auto firstHundred(const Items& items, const Convert& convert) {
  Listing<decltype(convert(items[0]))> list;
  for (const auto& item : items) {
    if (list.admits(100)) list.push_back(convert(item));
  }
  return list;
}

PassedArgument passedArgument(const OpenStage& stage, const CallGraph::Binding& binding) {
  const Location site = locationOf(stage, binding.site);
  if (const NodeId argument = stage.dump().operand(binding.site, binding.slot); argument != kNone)
    return {{fullNode(stage, argument)}, site};
  const std::string_view constant = stage.traits().constants(binding.site)[binding.slot].text();
  PassedArgument passed = {{{site, constant.empty() ? NodeKind::Undefined : NodeKind::Constant}}, site};
  passed.written = constant.empty() ? "?" : shortened(constant, 200);
  return passed;
}

void addOrigins(Description& result, const OpenStage& stage, NodeId node,
                const std::vector<std::string>& map) {
  constexpr size_t kMostPlaces = 100;
  const auto& [table, nodes] = stage.provenance();
  const Attribution& attribution = nodes[node];
  SourceFiles files(map, stage);
  result.frames = files.framesOf(node, false);
  if (attribution.served != kNone) result.serves = fullNode(stage, attribution.served);
  std::set<std::pair<std::string_view, uint32_t>> lines;
  std::set<PathId> cells;
  for (size_t at = 0; at < attribution.origins.size(); ++at) {
    const auto [stack, cell] = attribution.origins[at];
    const Frame& frame = *table.source(stack);
    if (lines.emplace(frame.path, frame.line).second && result.sources.admits(kMostPlaces)) {
      FrameInfo& source = result.sources.emplace_back(files.resolve(frame));
      source.shared = source.shared || attribution.doubtful;
      source.origin = frameOriginOf(stage, node, at);
    }
    if (cell != kNone && cells.insert(cell).second) result.cells.push_back(table.path(cell));
  }
  if (!result.sources.empty()) result.source = result.sources[0];
  if (result.source) result.source->stack = 0;
  if (result.sources.size() < 2) result.sources.clear();
  if (result.cells.size() < 2) result.cells.clear();
}

}  // namespace

std::optional<Description> query::describe(Request& request, const DescribeArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  if (cursor.nodes.empty()) return std::nullopt;
  const OpenStage& stage = cursor.stage;
  const Dump& dump = stage.dump();
  const NodeId node = cursor.nodes[0];
  const auto full = [&](NodeId other) { return fullNode(stage, other); };
  const auto linked = [&](const GradientLink& link) { return GradientNode{full(link.node), !link.sure}; };

  Details details = stage.details(node);
  std::unordered_set<std::string> keys;  // Some attributes are printed twice.
  std::erase_if(details.attributes, [&](const Attribute& each) { return !keys.insert(each.key).second; });
  Description result = {full(node), details.communication.value_or(CommunicationDetails()), details};
  addType(result.type, result.statement.result);
  result.operands = operandsOf(stage, node, result.statement);
  addOrigins(result, stage, node, arguments.map);
  result.forward = firstHundred(forwardNodesOf(stage.program(), node, request.task), linked);
  result.gradients = firstHundred(gradientNodesOf(stage.program(), node, request.task), linked);
  if (cursor.nodes.size() > 1) result.candidates = firstHundred(cursor.nodes, full);
  result.uses = usesOf(stage, {&node, 1}).size();
  result.run = factsOfKernel(request, stage, node);
  if (dump.role(node) == Role::Parameter) {
    const auto passed = [&](const CallGraph::Binding& binding) { return passedArgument(stage, binding); };
    result.arguments = firstHundred(callGraphOf(request, stage)->bindingsTo(node), passed);
  } else if (dump.role(node) == Role::Graph) {
    const GraphId graph = dump.node(node).graph;
    result.parameters = firstHundred(dump.parameters(graph), full);
    result.nodes = dump.body(graph).size();
    const NodeId last = dump.graph(graph).result;
    if (last != kNone && dump.operand(last, 0) != kNone) result.returns = full(dump.operand(last, 0));
  }
  return result;
}

}  // namespace irnav
