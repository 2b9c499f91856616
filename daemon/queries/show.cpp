#include "queries/show.h"

#include <algorithm>
#include <cctype>

#include "analysis/viewing/abbreviate.h"
#include "analysis/viewing/positions.h"
#include "queries/common/nodes.h"
#include "support/text.h"

namespace irnav {
namespace {

// Describes what one statement refers to. It reads the text only for names that the model does not hold.
class ShownOperands {
 public:
  ShownOperands(const OpenStage& stage, NodeId id) : stage_(stage), dump_(stage.dump()), id_(id) {}

  std::optional<ShownOperand> called() {
    const auto all = dump_.references(id_);
    for (const Reference& reference : all) {
      if (reference.use != Use::Callee) continue;
      ShownOperand called = shown(reference);
      if (const NodeId target = dump_.target(reference);
          target != kNone && dump_.role(target) == Role::Lookup)
        called.label = stage_.traits().nodes[target].label.text();
      return called;
    }
    // The dump of one function names its callees, but does not hold them.
    const bool named = dump_.role(id_) == Role::Call && !all.empty() && all[0].use == Use::Hint;
    return named ? std::optional(shown(all[0])) : std::nullopt;
  }

  std::vector<ShownOperand> all() {
    constexpr size_t kBytesRead = 400;  // A constant is folded long before this.
    const std::span<const Atom> constants = stage_.traits().constants(id_);
    std::vector<ShownOperand> operands;
    for (uint32_t slot = 0; slot < constants.size(); ++slot) {
      if (constants[slot].empty()) continue;
      const std::string_view text = constants[slot].text();
      operands.push_back({foldedConstant(text), NodeKind::Constant, slot});
      operands.back().bareConstant = foldedConstant(stage_.reader().bareConstant(text.substr(0, kBytesRead)));
    }
    for (const Reference& reference : dump_.references(id_)) {
      const bool inConstant = reference.slot < constants.size() && !constants[reference.slot].empty();
      if (reference.use == Use::Operand && !inConstant) operands.push_back(shown(reference));
    }
    std::ranges::stable_sort(operands, {}, &ShownOperand::slot);
    return operands;
  }

 private:
  ShownOperand shown(const Reference& reference) {
    const NodeId target = dump_.target(reference);
    const Role role = target == kNone ? Role::Compute : dump_.role(target);
    NodeKind kind = NodeKind::Node;
    if (role == Role::Graph) kind = NodeKind::Graph;
    if (role == Role::Parameter || role == Role::Argument) kind = NodeKind::Parameter;
    // A use can misspell a parameter's name. A node's name, though, may mean another node in this graph.
    const auto targets = dump_.targets(reference);
    const std::string_view name = targets.empty() ? "" : dump_.name(targets[0]).text();
    const NameSpan span = dump_.spanOf(reference);
    const bool isBareNumber = span.length + size_t{1} == name.size();  // written without its sigil
    const bool byName = (kind != NodeKind::Node || isBareNumber) && !name.empty();
    const auto [line, column] = stage_.filePlace({span.line, span.column});
    return {std::string(byName ? name : written(reference)), kind, reference.slot, line, column};
  }

  std::string_view written(const Reference& reference) {
    const Node node = dump_.node(id_);
    if (lines_.empty()) {
      text_ = stage_.source().read(node.begin, node.end - node.begin);
      lines_ = split(text_, '\n');
    }
    const NameSpan span = dump_.spanOf(reference);
    const size_t index = span.line - node.firstLine();
    if (index >= lines_.size() || span.column > lines_[index].size()) return "?";
    return lines_[index].substr(span.column - 1, span.length);
  }

  const OpenStage& stage_;
  const Dump& dump_;
  NodeId id_;
  std::string text_;
  std::vector<std::string_view> lines_;
};

bool isWordByte(std::string_view text, size_t at) {
  return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

// `i1` is not in `i16`.
bool containsWhole(std::string_view text, std::string_view part) {
  if (part.empty()) return false;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    if ((at == 0 || !isWordByte(text, at - 1)) && !isWordByte(text, at + part.size())) return true;
  }
  return false;
}

// A debug name that is attached to the name is not parted from it.
size_t attachedBytes(std::string_view afterName, std::string_view debugName) {
  const size_t start = debugName.empty() ? std::string_view::npos : afterName.find(debugName);
  if (start == std::string_view::npos || afterName.find(' ') < start) return 0;
  return std::min(afterName.find_first_of(" \r", start + debugName.size()), afterName.size());
}

// The type goes right after the name, since attributes can push the end of the line far off the screen.
Inlays placeInlays(const NodeInfo& row, const OpenStage& stage, NodeId id, std::string_view line) {
  constexpr size_t kBytesSearched = 2000;  // A whole file can be one line.
  const NodeTraits& traits = stage.traits().nodes[id];
  const auto [nameLine, nameEnd] = stage.stagePlace({row.line, row.column - 1 + row.length.value_or(0)});
  const std::string_view afterName = line.substr(std::min<size_t>(nameEnd, line.size()), kBytesSearched);
  if (!row.type.inferredShape && containsWhole(afterName, traits.type.text())) return {};
  const auto last = static_cast<uint32_t>(nameEnd + attachedBytes(afterName, traits.debugName.text()));
  return {stage.filePlace({nameLine, last}).column + 1};
}

ShownRow shownRow(const OpenStage& stage, NodeId id, uint32_t depth) {
  const Node node = stage.dump().node(id);
  const NodeTraits& traits = stage.traits().nodes[id];
  ShownRow row = {
      {nodeInfo(stage, id), stage.fileLine(node.firstLine()), stage.fileLine(node.lastLine), depth}};
  const std::string_view region = traits.region.text();
  if (!region.empty()) row.depth += 1 + std::ranges::count(region, '/');
  const bool isNumbered = !contains(row.name, traits.label.text());  // Such are %para3 and fg_983.
  if (isNumbered && (node.role == Role::Parameter || node.role == Role::Graph))
    row.label = traits.label.text();
  ShownOperands operands(stage, id);
  row.called = operands.called();
  row.operands = operands.all();
  if (!traits.shape.empty() && traits.deviceType != traits.element)
    row.type.deviceType = traits.deviceType.text();
  if (!traits.plainLayout) row.layout = traits.deviceFormat.text();
  addInferredType(row.type, stage, id);
  row.backward = traits.backward;
  return row;
}

void addRowOrigin(ShownRow& row, const OpenStage& stage, NodeId id, const ShortScopes& scopes) {
  const NodeTraits& traits = stage.trueProgram().traits.nodes[id];
  if (!traits.scope.empty() && traits.scope.text() != row.graph) row.shortScope = scopes.of(traits);
  addOrigin(row, stage, id);
  if (row.source && !row.source->user) row.source.reset();
}

void addRows(const Excerpt& excerpt, const ShowArguments& arguments, const Task& task,
             Listing<ShownRow>& rows) {
  const bool withInlays = arguments.inlays;
  const Dump& dump = excerpt.stage.dump();
  std::optional<ShortScopes> scopes;
  if (!arguments.quick || excerpt.stage.hasProvenanceAtHand())
    scopes.emplace(excerpt.stage.trueProgram().traits);
  const std::vector<uint32_t> depths = nestingDepths(dump);
  const Failure failure = dump.failure().value_or(Failure());
  std::unordered_map<NodeId, uint32_t> stackDepths;
  for (const Failure::Step& step : failure.stack) stackDepths[step.node] = step.depth;
  const std::string text = withInlays ? excerpt.stage.lines(excerpt.first, excerpt.last) : "";
  const std::vector<std::string_view> lines = split(text, '\n');
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    if (node.role == Role::Declaration || !excerpt.overlaps(node.firstLine(), node.lastLine)) continue;
    if (!rows.admits(limits::kResultItems)) continue;
    task.checkpoint();
    ShownRow& row = rows.emplace_back(shownRow(excerpt.stage, id, depths[id]));
    row.pending = !scopes;
    if (scopes) addRowOrigin(row, excerpt.stage, id, *scopes);
    if (withInlays && excerpt.overlaps(node.line, node.line)) {
      const size_t index = node.line - excerpt.first;
      row.inlays = placeInlays(row, excerpt.stage, id, index < lines.size() ? lines[index] : "");
    }
    if (const auto step = stackDepths.find(id); step != stackDepths.end()) {
      row.stackDepth = step->second;
      if (id == failure.stack.back().node) row.error = failure.message;
    }
  }
}

}  // namespace

Listing<ShownRow> query::show(Request& request, const ShowArguments& arguments) {
  constexpr size_t kBannerBytes = 200;
  Listing<ShownRow> rows;
  const bool isLog = request.workspace.stageLines(arguments.at.path, request.task).size() > 1;
  forEachExcerpt(request, arguments, [&](const Excerpt& excerpt) {
    const size_t first = rows.size();
    addRows(excerpt, arguments, request.task, rows);
    if (!isLog || excerpt.first > 1 || rows.size() == first) return;
    rows[first].banner = {{arguments.at.path, excerpt.stage.firstLine()},
                          shortened(trim(excerpt.stage.lines(1, 1)), kBannerBytes)};
  });
  return request.capped(std::move(rows));
}

}  // namespace irnav
