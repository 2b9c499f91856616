#include "analysis/picture/diff_marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/operands.h"

namespace irnav {
namespace {

RemovedNode removedNode(const Comparison& stages, NodeId node) {
  constexpr size_t kMostNeighbours = 8;
  const Dump& before = stages.from.dump;
  RemovedNode removed{fmt::format("{} {}", before.name(node).text(), before.op(node).text()),
                      std::string(stages.from.traits.nodes[node].scope.text()),
                      stages.from.traits.nodes[node].backward};
  const auto add = [&](NodeId neighbour, std::vector<NodeId>& survivors) {
    if (neighbour == kNone || survivors.size() == kMostNeighbours) return;
    const NodeId survivor = stages.matching.partner(neighbour, Direction::Forward);
    if (survivor != kNone && !isPlumbing(stages.to, survivor)) survivors.push_back(survivor);
  };
  for (const Reference& reference : before.references(node)) {
    if (reference.use == Use::Operand) add(producerOf(before, before.target(reference)), removed.inputs);
  }
  for (const ReferenceId use : before.uses(node)) add(before.owner(before.references()[use]), removed.users);
  return removed;
}

}  // namespace

std::vector<std::string> markDiff(const Comparison& stages, const Diff& diff, Drawing& drawing) {
  drawing.marks.assign(stages.to.dump.nodeCount(), Mark::None);
  // One inserted node rewires the order of side effects all around it, which would hide the node itself.
  size_t hidden = 0;
  const auto shows = [&](const Program& side, NodeId node) {
    const bool shown = drawing.all || side.dump.role(node) != Role::Effect;
    hidden += shown ? 0 : 1;
    return shown;
  };
  for (const NodeId node : diff.added) {
    if (shows(stages.to, node)) drawing.marks[node] = Mark::Added;
  }
  for (const Diff::Changed& changed : diff.changed) {
    if (shows(stages.to, changed.to)) drawing.marks[changed.to] = Mark::Changed;
  }
  for (const NodeId node : diff.removed) {
    if (shows(stages.from, node)) drawing.removed.push_back(removedNode(stages, node));
  }
  std::vector<std::string> legend = {fmt::format("{} added (green), {} changed (yellow), {} removed (red)",
                                                 std::ranges::count(drawing.marks, Mark::Added),
                                                 std::ranges::count(drawing.marks, Mark::Changed),
                                                 drawing.removed.size())};
  if (hidden > 0) legend.push_back(fmt::format("not drawn: {} more that only order side effects", hidden));
  return legend;
}

}  // namespace irnav
