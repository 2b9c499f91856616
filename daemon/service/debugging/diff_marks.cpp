#include "service/debugging/diff_marks.h"

#include <fmt/core.h>

#include "analysis/flow/operands.h"
#include "service/stages/routes.h"
#include "service/stages/stage_pair.h"
#include "support/paths.h"

namespace irnav {
namespace {

RemovedNode removedNode(const StagePair& stages, NodeId node) {
  constexpr size_t kMostNeighbours = 8;
  const Dump& before = stages.from().dump();
  RemovedNode removed{fmt::format("{} {}", before.name(node).text(), before.op(node).text()),
                      std::string(stages.from().traits().nodes[node].scope.text())};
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

std::string markDiff(Request& request, const OpenStage& stage, Drawing& drawing) {
  const OpenStage other = request.stage("diff");
  const auto folder = request.workspace.folder(other.path(), request.task);
  const StageId from = folder->find(other.path(), other.firstLine());
  const StageId to = folder->find(stage.path(), stage.firstLine());
  const StagePair stages(request, other, stage,
                         from == kNone || to == kNone ? Kinship::OtherRun : kinshipOf(*folder, from, to));
  const Diff& diff = stages.diff();
  drawing.marks.assign(stage.dump().nodeCount(), Mark::None);
  for (const NodeId node : diff.added) drawing.marks[node] = Mark::Added;
  for (const Diff::Changed& changed : diff.changed) drawing.marks[changed.to] = Mark::Changed;
  for (const NodeId node : diff.removed) drawing.removed.push_back(removedNode(stages, node));
  return fmt::format("against {}: {} added (green), {} changed (yellow), {} removed (red)",
                     fileName(other.path()), diff.added.size(), diff.changed.size(), diff.removed.size());
}

}  // namespace irnav
