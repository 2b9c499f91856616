#include "queries/graph.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/picture/diff_marks.h"
#include "queries/common/nodes.h"
#include "queries/common/open_run.h"
#include "queries/common/selection.h"
#include "support/error.h"
#include "support/graphviz.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

// The path from the first folder in which it differs from the other.
std::string_view distinctPart(std::string_view path, std::string_view from) {
  const auto common = std::ranges::mismatch(path, from).in1 - path.begin();
  return path.substr(path.substr(0, common).rfind('/') + 1);
}

GraphId graphNamed(Request& request, const GraphArguments& arguments, const OpenStage& stage) {
  const std::string asked = arguments.subgraph.value_or("");
  std::string_view wanted = asked;
  consume(wanted, "@");
  const Dump& dump = stage.dump();
  std::vector<GraphId> matches;
  for (GraphId id = 0; id < dump.graphs().size() && !wanted.empty(); ++id) {
    if (dump.graph(id).header == kNone) continue;
    std::string_view name = dump.name(dump.graph(id).header).text();
    consume(name, "@");
    if (name == wanted) return id;
    if (contains(name, wanted)) matches.push_back(id);
  }
  const GraphId around = wanted.empty() ? graphAskedFor(request, arguments.at, stage) : kNone;
  if (around != kNone) return around;
  if (matches.size() == 1) return matches[0];
  if (matches.empty())
    throw Error(fmt::format("{} has no graph named '{}'", stage.path(), shortened(wanted, 80)));
  throw BadRequest(fmt::format("'{}' is in the names of {} graphs, such as {}: give a whole name",
                               shortened(wanted, 80), matches.size(),
                               dump.name(dump.graph(matches[0]).header).text()));
}

Picture drawOrFold(const GraphArguments& arguments, const Drawing& drawing, const std::vector<NodeId>& nodes,
                   size_t most) {
  const uint32_t depth = arguments.depth.value_or(0);
  return depth == 0 && nodes.size() <= most ? drawNodes(drawing, nodes) : drawFolded(drawing, nodes, depth);
}

// What a diff touches, with its neighbours.
std::vector<NodeId> changedPart(const GraphArguments& arguments, const Drawing& drawing) {
  std::vector<NodeId> changed;
  for (NodeId node = 0; node < drawing.marks.size(); ++node) {
    if (drawing.marks[node] != Mark::None && drawing.draws(node)) changed.push_back(node);
  }
  std::vector<NodeId> nodes = neighbourhoodOf(drawing, changed, arguments.radius.value_or(1));
  for (const RemovedNode& removed : drawing.removed) {
    nodes.insert(nodes.end(), removed.inputs.begin(), removed.inputs.end());
    nodes.insert(nodes.end(), removed.users.begin(), removed.users.end());
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

Picture draw(Request& request, const GraphArguments& arguments, const OpenStage& stage,
             const Drawing& drawing) {
  constexpr size_t kSmallStage = 40;
  const Dump& dump = stage.dump();
  if (arguments.subgraph) {
    return drawOrFold(arguments, drawing, contentsOf(drawing, graphNamed(request, arguments, stage)),
                      limits::kPictureBoxes);
  }
  if (const auto centres = arguments.at.line > 0 ? request.cursor(arguments.at).nodes : std::vector<NodeId>();
      !centres.empty()) {
    if (dump.role(centres[0]) == Role::Graph) {
      return drawOrFold(arguments, drawing, contentsOf(drawing, dump.node(centres[0]).graph),
                        limits::kPictureBoxes);
    }
    return drawNodes(drawing, neighbourhoodOf(drawing, centres, arguments.radius.value_or(2)), centres);
  }
  if (arguments.diff && !arguments.depth) {
    const std::vector<NodeId> nodes = changedPart(arguments, drawing);
    if (!nodes.empty() && nodes.size() + drawing.removed.size() <= limits::kPictureBoxes)
      return drawNodes(drawing, nodes);
  }
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (drawing.draws(node)) nodes.push_back(node);
  }
  const bool scoped =
      std::ranges::any_of(drawing.program.traits.nodes, [](auto& node) { return !node.scope.empty(); });
  return drawOrFold(arguments, drawing, nodes, scoped ? kSmallStage : limits::kPictureBoxes);
}

}  // namespace

GraphPicture query::graph(Request& request, const GraphArguments& arguments) {
  const std::string format = arguments.format.value_or("dot");
  if (format != "dot" && format != "svg")
    throw BadRequest(fmt::format("graph: 'format' must be dot or svg, not '{}'", shortened(format, 40)));
  const OpenStage stage = oneStage(request, arguments.at);
  const Program program = stage.trueProgram();
  const auto calls = callGraphOf(request, stage);
  Drawing drawing{program, *calls, request.task, arguments.all,
                  [&](uint32_t line) { return stage.fileLine(line); }};
  drawing.inferredShape = [&](NodeId node) {
    TypeDetails type;
    addInferredType(type, stage, node);
    return type.inferredShape;
  };
  std::vector<std::string> legend;
  if (arguments.diff) {
    const StagePair stages = pairOf(request, request.open(*arguments.diff), stage);
    legend = stages.compare([&](const Comparison& sides) { return markDiff(sides, stages.diff(), drawing); });
    legend.insert(legend.begin(),
                  fmt::format("against {}", distinctPart(stages.from().path(), stage.path())));
  }

  Picture picture = draw(request, arguments, stage, drawing);
  if (picture.cut) request.warnings.push_back("the picture is cut: " + join(picture.caption, "; "));
  picture.caption.emplace(picture.caption.begin(), fileName(stage.path()));
  picture.caption.insert(picture.caption.end(), legend.begin(), legend.end());
  const std::string dot = toDot(picture);
  return {format,
          format == "svg" ? layOutAsSvg(dot, request.task) : dot,
          picture.boxes.size(),
          picture.arrows.size(),
          picture.folded,
          picture.cut};
}

}  // namespace irnav
