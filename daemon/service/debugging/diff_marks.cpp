#include "service/debugging/diff_marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/operands.h"
#include "service/stages/routes.h"
#include "service/stages/stage_pair.h"

namespace irnav {
namespace {

// From the first folder in which the two paths differ.
std::string_view distinctPart(std::string_view path, std::string_view from) {
  const auto common = std::ranges::mismatch(path, from).in1 - path.begin();
  return path.substr(path.substr(0, common).rfind('/') + 1);
}

RemovedNode removedNode(const StagePair& stages, NodeId node) {
  constexpr size_t kMostNeighbours = 8;
  const Dump& before = stages.from().dump();
  RemovedNode removed{fmt::format("{} {}", before.name(node).text(), before.op(node).text()),
                      std::string(stages.from().traits().nodes[node].scope.text()),
                      stages.from().traits().nodes[node].backward};
  const auto add = [&](NodeId neighbour, std::vector<NodeId>& survivors) {
    if (neighbour == kNone || survivors.size() == kMostNeighbours) return;
    const NodeId survivor = stages.matching().partner(neighbour, Direction::Forward);
    if (survivor != kNone && !isPlumbing(stages.to().program(), survivor)) survivors.push_back(survivor);
  };
  for (const Reference& reference : before.references(node)) {
    if (reference.use == Use::Operand) add(producerOf(before, before.target(reference)), removed.inputs);
  }
  for (const ReferenceId use : before.uses(node)) add(before.owner(before.references()[use]), removed.users);
  return removed;
}

}  // namespace

std::vector<std::string> markDiff(Request& request, const OpenStage& stage, Drawing& drawing) {
  const OpenStage other = request.stage("diff");
  const auto folder = request.workspace.folder(other.path(), request.task);
  const StageId from = folder->find(other.path(), other.firstLine());
  const StageId to = folder->find(stage.path(), stage.firstLine());
  const StagePair stages(request, other, stage,
                         from == kNone || to == kNone ? Kinship::OtherRun : kinshipOf(*folder, from, to));
  const Diff& diff = stages.diff();
  drawing.marks.assign(stage.dump().nodeCount(), Mark::None);
  // One inserted node rewires the order of side effects all around it, which would hide the node itself.
  size_t hidden = 0;
  const auto shows = [&](const OpenStage& side, NodeId node) {
    const bool shown = drawing.all || side.dump().role(node) != Role::Effect;
    hidden += shown ? 0 : 1;
    return shown;
  };
  for (const NodeId node : diff.added) {
    if (shows(stage, node)) drawing.marks[node] = Mark::Added;
  }
  for (const Diff::Changed& changed : diff.changed) {
    if (shows(stage, changed.to)) drawing.marks[changed.to] = Mark::Changed;
  }
  for (const NodeId node : diff.removed) {
    if (shows(other, node)) drawing.removed.push_back(removedNode(stages, node));
  }
  std::vector<std::string> legend = {
      fmt::format("against {}", distinctPart(other.path(), stage.path())),
      fmt::format("{} added (green), {} changed (yellow), {} removed (red)",
                  std::ranges::count(drawing.marks, Mark::Added),
                  std::ranges::count(drawing.marks, Mark::Changed), drawing.removed.size())};
  if (hidden > 0) legend.push_back(fmt::format("not drawn: {} more that only order side effects", hidden));
  return legend;
}

}  // namespace irnav
