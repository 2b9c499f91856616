#include "analysis/picture/drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/flow/operands.h"
#include "analysis/flow/trace.h"
#include "analysis/picture/arrows.h"
#include "support/limits.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

using Kind = Picture::Box::Kind;

constexpr size_t kLongestName = 48;

Kind kindOf(const Program& program, NodeId node) {
  const Role role = program.dump.role(node);
  if (isPlumbing(program, node) || role == Role::Return || role == Role::MakeTuple) return Kind::Plumbing;
  if (program.traits.nodes[node].weight) return Kind::Weight;
  if (role == Role::Parameter || role == Role::Argument) return Kind::Input;
  if (role == Role::Conversion) return Kind::Conversion;
  return role == Role::Collective ? Kind::Collective : Kind::Operation;
}

std::string titleOf(const Program& program, NodeId node) {
  const Dump& dump = program.dump;
  std::string title(dump.name(node).text());
  if (!dump.node(node).isOperation()) return title;
  if (!title.empty()) title += " = ";
  if (const auto callee = lookedUpCallee(program, node); !callee.empty()) return title.append(callee);
  title += dump.op(node).text();
  if (dump.role(node) == Role::Lookup) title.append(" ").append(program.traits.nodes[node].label.text());
  if (const NodeId callee = dump.callee(node); callee != kNone)
    title.append(" ").append(dump.name(callee).text());
  return title;
}

Picture::Box boxFor(const Drawing& drawing, NodeId node) {
  const NodeTraits& traits = drawing.program.traits.nodes[node];
  Picture::Box box{{shortened(titleOf(drawing.program, node), kLongestName)},
                   kindOf(drawing.program, node),
                   drawing.markOf(node)};
  std::string type(
      (traits.deviceType.empty() || traits.shape.empty() ? traits.element : traits.deviceType).text());
  if (!traits.deviceFormat.empty() && !traits.plainLayout) {
    type.append(" ").append(traits.deviceFormat.text());
  }
  const uint32_t line = drawing.fileLine(drawing.program.dump.node(node).line);
  box.lines.push_back(
      fmt::format("{}{}line {}", shortened(type, kLongestName), type.empty() ? "" : " · ", line));
  if (const std::string_view scope = traits.scope.text(); contains(scope, "/")) {
    box.lines.push_back(shortened(scope.substr(scope.rfind('/') + 1), kLongestName));
  }
  if (const Frame* frame = drawing.program.traits.innermostUserFrame(node)) {
    box.lines.push_back(fmt::format("{}:{}{}", shortened(baseName(frame->path), kLongestName), frame->line,
                                    frame->shared ? "?" : ""));
  }
  return box;
}

void addGraphFrames(const Dump& dump, std::span<const NodeId> nodes, Picture& picture) {
  std::unordered_map<GraphId, uint32_t> frames;
  for (size_t box = 0; box < nodes.size(); ++box) {
    const GraphId graph = dump.node(nodes[box]).graph;
    if (graph == kNone || dump.graph(graph).header == kNone) continue;
    const auto [frame, added] = frames.emplace(graph, picture.frames.size());
    if (added) picture.frames.push_back({std::string(dump.name(dump.graph(graph).header).text())});
    picture.boxes[box].frame = frame->second;
  }
  if (frames.size() != 1) return;
  picture.caption.push_back(picture.frames[0].title);
  picture.frames.clear();
  for (Picture::Box& box : picture.boxes) box.frame = kNone;
}

void addRemoved(const Drawing& drawing, const std::vector<uint32_t>& boxOf, Picture& picture) {
  size_t undrawn = 0;
  for (const RemovedNode& removed : drawing.removed) {
    const auto box = static_cast<uint32_t>(picture.boxes.size());
    const size_t arrowsBefore = picture.arrows.size();
    const auto connect = [&](std::span<const NodeId> neighbours, bool incoming) {
      for (const NodeId node : neighbours) {
        if (boxOf[node] == kNone || box >= limits::kPictureBoxes) continue;
        if (picture.arrows.size() >= limits::kPictureArrows) return;
        picture.arrows.push_back({incoming ? boxOf[node] : box, incoming ? box : boxOf[node], {}, true});
      }
    };
    connect(removed.inputs, true);
    connect(removed.users, false);
    if (picture.arrows.size() == arrowsBefore) {
      ++undrawn;
    } else {
      picture.boxes.push_back(
          {{shortened(removed.title, kLongestName), "removed"}, Kind::Operation, Mark::Removed});
    }
  }
  if (undrawn > 0) picture.caption.push_back(counted(undrawn, "removed node") + " not drawn");
}

}  // namespace

bool Drawing::draws(NodeId node) const {
  const Role role = program.dump.role(node);
  if (role == Role::Graph || role == Role::Declaration || role == Role::Result) return false;
  if (all || markOf(node) != Mark::None) return true;
  if (role == Role::Lookup && program.traits.nodes[node].shape.empty()) {
    const auto uses = program.dump.uses(node);  // a callee's name stands in the box of its call
    const bool named = uses.empty() || program.dump.references()[uses[0]].use == Use::Callee;
    if (named && program.dump.references(node).empty()) return false;
  }
  return !isPlumbing(program, node);
}

std::vector<NodeId> neighbourhoodOf(const Drawing& drawing, std::span<const NodeId> centres,
                                    uint32_t radius) {
  std::vector<std::pair<uint32_t, NodeId>> byDistance;
  for (const bool down : {false, true}) {
    const TraceOptions options{.down = down, .all = drawing.all, .depth = radius};
    for (const TraceStep& step : trace(drawing.program, drawing.calls, centres, options, drawing.task)) {
      if (step.depth == 0 || drawing.draws(step.node)) byDistance.emplace_back(step.depth, step.node);
    }
  }
  std::ranges::sort(byDistance);
  std::vector<NodeId> nodes;
  std::unordered_set<NodeId> taken;
  for (const auto& [distance, node] : byDistance) {
    if (taken.insert(node).second) nodes.push_back(node);
  }
  return nodes;
}

std::vector<NodeId> contentsOf(const Drawing& drawing, GraphId graph) {
  const Dump& dump = drawing.program.dump;
  std::vector<NodeId> nodes(dump.parameters(graph).begin(), dump.parameters(graph).end());
  for (const NodeId node : dump.body(graph)) {
    nodes.push_back(node);
    for (const Reference& reference : dump.references(node)) {
      if (!carriesValue(reference.use)) continue;
      nodes.insert(nodes.end(), dump.targets(reference).begin(), dump.targets(reference).end());
    }
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::erase_if(nodes, [&](NodeId node) { return !drawing.draws(node); });
  return nodes;
}

Picture drawNodes(const Drawing& drawing, std::span<const NodeId> nodes, std::span<const NodeId> focus) {
  Picture picture;
  if (nodes.size() > limits::kPictureBoxes) {
    picture.caption.push_back(fmt::format("the nearest {} of {} nodes", limits::kPictureBoxes, nodes.size()));
    picture.cut = true;
    nodes = nodes.first(limits::kPictureBoxes);
  }
  std::vector<uint32_t> boxOf(drawing.program.dump.nodeCount(), kNone);
  for (const NodeId node : nodes) {
    boxOf[node] = static_cast<uint32_t>(picture.boxes.size());
    picture.boxes.push_back(boxFor(drawing, node));
  }
  for (const NodeId node : focus) {
    if (boxOf[node] != kNone) picture.boxes[boxOf[node]].focus = true;
  }
  addGraphFrames(drawing.program.dump, nodes, picture);
  addArrows(drawing, boxOf, picture);
  addRemoved(drawing, boxOf, picture);
  return picture;
}

}  // namespace irnav
