#include "queries/step.h"

#include "queries/common/nodes.h"
#include "queries/common/selection.h"

namespace irnav {
namespace {

// Goes on through the stages that equal the follower's, to the last of them in that direction. It returns
// the first one beyond, or kNone.
StageId skipEqualStages(OpenRun& run, Follower& follower, Direction direction) {
  while (true) {
    const Hop hop{follower.next(direction), direction};
    if (hop.to == kNone || run.pair(follower.stage(), hop).differs()) return hop.to;
    follower.advance(hop);
  }
}

Listing<MatchInfo> stepTowards(Direction direction, Request& request, const StepArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  const Cursor cursor = request.cursor(arguments.at);
  const StageId start = run.findStart(cursor.stage);
  const std::vector<NodeId> nodes = nodesToFollow(cursor);
  if (start == kNone || nodes.empty()) return {};
  run.keep(start, cursor.stage);
  Follower follower(run, start, nodes);
  if (const StageId shown = run.folder().stages[start].viewOf; shown != kNone) {
    follower.advance({shown, Direction::Backward});
    follower.trail().forgetChanges();
  }

  const StageId next =
      arguments.adjacent ? follower.next(direction) : skipEqualStages(run, follower, direction);
  if (next == kNone) return {};
  follower.advance({next, direction});
  if (!arguments.adjacent && direction == Direction::Backward) skipEqualStages(run, follower, direction);
  return follower.matches();
}

}  // namespace

Listing<MatchInfo> query::nextStage(Request& request, const StepArguments& arguments) {
  return stepTowards(Direction::Forward, request, arguments);
}

Listing<MatchInfo> query::previousStage(Request& request, const StepArguments& arguments) {
  return stepTowards(Direction::Backward, request, arguments);
}

std::vector<StageInfo> query::stageBefore(Request& request, const PlaceArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  const Folder& folder = run.folder();
  StageId stage = run.findStart(request.open(arguments.at));
  if (stage != kNone && folder.stages[stage].viewOf != kNone) stage = folder.stages[stage].viewOf;
  while (stage != kNone) {
    const StageId before = exitsOf(folder, stage, Direction::Backward).onward;
    if (before != kNone && run.pair(before, stage).differs()) return {stageInfo(folder.stages[before])};
    stage = before;
  }
  return {};
}

}  // namespace irnav
