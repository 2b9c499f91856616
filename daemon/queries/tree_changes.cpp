#include "queries/tree_changes.h"

#include <algorithm>

#include "queries/common/tree_ways.h"

namespace irnav {
namespace {

// The stages that together show the subtree as it was before this one, the outermost first.
std::vector<StageId> statesBefore(OpenRun& run, StageId id) {
  const Folder& folder = run.folder();
  const TrackId track = folder.stages[id].track;
  std::vector<StageId> states = {predecessorOf(folder, id)};
  // A function has no parts, and may lie far from its predecessor.
  if (run.open(id).dump().graphs().size() < 2 && folder.trackOf(id).outer != kNone) return states;
  for (StageId between = states[0] + 1; between < id; ++between) {
    const TrackId part = folder.stages[between].track;
    if (encloses(folder, track, part) && nearestShowing(folder, part, between, Direction::Forward) == id)
      states.push_back(between);
  }
  return states;
}

}  // namespace

ChangeCounts countsInTree(OpenRun& run, StageId id) {
  const std::vector<StageId> states = statesBefore(run, id);
  if (states.size() == 1) return countsOf(run.pair(states[0], id).diff());
  TreeWays ways(run);
  size_t added = 0;
  size_t removed = 0;
  size_t modified = 0;
  for (const StageId state : states) {
    const StagePair stages = run.pair(state, id);
    const Diff& diff = stages.diff();
    const auto comesFromState = [&](NodeId node) {
      return ways.nearest(id, node, Direction::Backward) == state;
    };
    added += std::ranges::count_if(diff.added, comesFromState);
    modified += std::ranges::count_if(diff.changed, comesFromState, &Diff::Changed::to);
    removed += std::ranges::count_if(
        diff.removed, [&](NodeId node) { return ways.nearest(state, node, Direction::Forward) == id; });
  }
  return {added + removed + modified > 0, added, removed, modified};
}

}  // namespace irnav
