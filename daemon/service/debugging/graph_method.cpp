#include <fmt/format.h>

#include <algorithm>

#include "analysis/picture/drawing.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/diff_marks.h"
#include "service/debugging/graphviz.h"
#include "service/debugging/subjects.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

uint32_t numberOr(const Value& number, uint32_t otherwise) {
  return number.isNull() ? otherwise : static_cast<uint32_t>(std::min<int64_t>(number.integer(), INT32_MAX));
}

GraphId graphNamed(const Request& request, const OpenStage& stage) {
  std::string_view wanted = request["subgraph"].string();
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
  if (wanted.empty() && graphAskedFor(request, stage) != kNone) return graphAskedFor(request, stage);
  if (matches.size() == 1) return matches[0];
  if (matches.empty())
    throw Error(fmt::format("{} has no graph named '{}'", stage.path(), shortened(wanted, 80)));
  throw BadRequest(fmt::format("'{}' is in the names of {} graphs, such as {}: give a whole name",
                               shortened(wanted, 80), matches.size(),
                               dump.name(dump.graph(matches[0]).header).text()));
}

Picture drawOrFold(const Request& request, const Drawing& drawing, const std::vector<NodeId>& nodes,
                   size_t most) {
  const uint32_t depth = numberOr(request["depth"], 0);
  return depth == 0 && nodes.size() <= most ? drawNodes(drawing, nodes) : drawFolded(drawing, nodes, depth);
}

// What a diff touches, with its neighbours.
std::vector<NodeId> changedPart(const Request& request, const Drawing& drawing) {
  std::vector<NodeId> changed;
  for (NodeId node = 0; node < drawing.marks.size(); ++node) {
    if (drawing.marks[node] != Mark::None && drawing.draws(node)) changed.push_back(node);
  }
  std::vector<NodeId> nodes = neighbourhoodOf(drawing, changed, numberOr(request["radius"], 1));
  for (const RemovedNode& removed : drawing.removed) {
    nodes.insert(nodes.end(), removed.inputs.begin(), removed.inputs.end());
    nodes.insert(nodes.end(), removed.users.begin(), removed.users.end());
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

Picture draw(const Request& request, const OpenStage& stage, const Drawing& drawing) {
  constexpr size_t kSmallStage = 40;
  const Dump& dump = stage.dump();
  if (request.arguments.has("subgraph")) {
    return drawOrFold(request, drawing, contentsOf(drawing, graphNamed(request, stage)),
                      limits::kPictureBoxes);
  }
  if (const auto centres = request.arguments.has("line") ? request.cursor().nodes : std::vector<NodeId>();
      !centres.empty()) {
    if (dump.role(centres[0]) == Role::Graph) {
      return drawOrFold(request, drawing, contentsOf(drawing, dump.node(centres[0]).graph),
                        limits::kPictureBoxes);
    }
    return drawNodes(drawing, neighbourhoodOf(drawing, centres, numberOr(request["radius"], 2)), centres);
  }
  if (request.arguments.has("diff") && !request.arguments.has("depth")) {
    const std::vector<NodeId> nodes = changedPart(request, drawing);
    if (!nodes.empty() && nodes.size() + drawing.removed.size() <= limits::kPictureBoxes)
      return drawNodes(drawing, nodes);
  }
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (drawing.draws(node)) nodes.push_back(node);
  }
  const bool scoped =
      std::ranges::any_of(drawing.program.traits.nodes, [](auto& node) { return !node.scope.empty(); });
  return drawOrFold(request, drawing, nodes, scoped ? kSmallStage : limits::kPictureBoxes);
}

Value graph(Request& request) {
  const std::string format = request.arguments.has("format") ? request["format"].string() : "dot";
  if (format != "dot" && format != "svg") {
    throw BadRequest(fmt::format("graph: 'format' must be dot or svg, not '{}'", shortened(format, 40)));
  }
  const OpenStage stage = oneStage(request);
  const Program program = stage.program();
  const auto calls = callGraphOf(request, stage);
  Drawing drawing{program, *calls, request.task, request["all"].flag(), stage.firstLine()};
  std::vector<std::string> legend;
  if (request.arguments.has("diff")) legend = markDiff(request, stage, drawing);

  Picture picture = draw(request, stage, drawing);
  if (picture.cut) request.warnings.push_back("the picture is cut: " + join(picture.caption, "; "));
  picture.caption.emplace(picture.caption.begin(), fileName(stage.path()));
  picture.caption.insert(picture.caption.end(), legend.begin(), legend.end());
  const std::string dot = toDot(picture);
  return Value::map({{"format", format},
                     {"text", format == "svg" ? layOutAsSvg(dot, request.task) : dot},
                     {"boxes", picture.boxes.size()},
                     {"arrows", picture.arrows.size()},
                     {"folded", picture.folded},
                     {"cut", picture.cut}});
}

void renderGraph(const Value& result, const Value& /*arguments*/, Page& page) {
  for (const std::string_view line : split(trimRight(result["text"].string()), '\n')) page.line().add(line);
}

}  // namespace

Method graphMethod() {
  using Type = Argument::Type;
  return {.name = "graph",
          .summary = "Draw a node's neighbourhood, a subgraph, or a stage folded by Cell, as DOT or SVG",
          .arguments = {{"path", Type::Place, "a node or a graph; without a line, the whole stage",
                         Argument::Need::Positional},
                        {"radius", Type::Integer, "steps up- and downstream: 2 from a node, 1 from a diff"},
                        {"subgraph", Type::String, "the graph of this name, or the one around the line",
                         Argument::Need::Bare},
                        {"depth", Type::Integer, "fold scopes at this depth"},
                        {"diff", Type::Stage, "colour what differs from this other stage"},
                        {"format", Type::String, "dot (the default), or svg, which needs Graphviz"},
                        {"all", Type::Flag, "also draw plumbing, and unfold the backward pass"}},
          .result = "{format, text, boxes, arrows, folded, cut}",
          .run = graph,
          .render = renderGraph};
}

}  // namespace irnav
