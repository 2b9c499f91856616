#include "queries/follow.h"

#include <fmt/format.h>

#include "queries/common/selection.h"
#include "queries/common/tree_walk.h"
#include "support/paths.h"

namespace irnav {
namespace {

std::string whyApart(const Stage& to, std::string_view what) {
  return fmt::format("{} belongs to {}, so no node leads there; diff can compare the two", fileName(to.path),
                     what);
}

std::string whyApart(const Folder& folder, StageId from, StageId to) {
  std::string_view what = "another compilation";
  if (folder.trackOf(from).rank != folder.trackOf(to).rank) what = "another rank";
  if (folder.stages[from].stale != folder.stages[to].stale) what = "another run that used this folder";
  return whyApart(folder.stages[to], what);
}

// A renamed file stands alone, since nothing says which compilation it came from.
bool standsAlone(const Folder& folder, StageId id) {
  return !folder.stages[id].stale && folder.trackOf(id).kind == Track::Kind::Main &&
         folder.trackOf(id).stages.size() == 1;
}

Listing<MatchInfo> followByStructure(Request& request, const Cursor& cursor, std::string_view rank,
                                     const OpenStage& target) {
  const auto folder = request.folder(target.path());
  const StageId id = folder->find(target.path(), target.firstLine());
  const std::vector<NodeId> nodes = nodesToFollow(cursor);
  if (id == kNone || nodes.empty()) return {};
  if (const std::string& other = folder->trackOf(id).rank; !rank.empty() && !other.empty() && rank != other) {
    request.warnings.push_back(whyApart(folder->stages[id], "another rank"));
    return {};
  }
  Listing<MatchInfo> matches;
  const StagePair stages(request.workspace, request.task, cursor.stage, target, Kinship::OtherRun);
  stages.cross(Direction::Forward, [&](const Crossing& crossing) {
    for (const Match& match : crossOnce(crossing, nodes[0], "the other run", request.task))
      matches.push_back(matchInfo(*folder, id, target, match));
  });
  return request.capped(std::move(matches));
}

Listing<MatchInfo> followInTree(OpenRun& run, const Cursor& cursor, StageId from, StageId to) {
  const Folder& folder = run.folder();
  run.keep(from, cursor.stage);
  TreeWalk walk(run, from, nodesToFollow(cursor), from < to ? Direction::Forward : Direction::Backward, to);
  while (walk.advance()) {
  }
  Listing<MatchInfo> matches;
  for (const Match& match : walk.matchesIn(to)) {
    if (matches.admits(limits::kResultItems)) matches.push_back(matchInfo(folder, to, run.open(to), match));
  }
  if (matches.empty() && !walk.walkers().empty()) {
    run.request().warnOnce(
        fmt::format("the stage at line {} shows only {}, and the node is elsewhere by then",
                    folder.stages[to].line, folder.trackOf(to).name));
  }
  return run.request().capped(std::move(matches));
}

}  // namespace

Listing<MatchInfo> query::follow(Request& request, const FollowArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  const OpenStage target = request.open(arguments.to);
  OpenRun run(request, arguments.at.path);
  const Folder& folder = run.folder();
  const StageId from = run.find(cursor.stage);
  const StageId to = run.find(target);
  const std::string rank = from == kNone ? "" : folder.trackOf(from).rank;
  if (from == kNone || to == kNone || (from != to && standsAlone(folder, from) && standsAlone(folder, to))) {
    return followByStructure(request, cursor, rank, target);
  }
  if (!inOneCompilation(folder, from, to)) {
    request.warnings.push_back(whyApart(folder, from, to));
    return {};
  }
  if (folder.isTree(from) && folder.stages[from].viewOf == kNone && folder.stages[to].viewOf == kNone)
    return followInTree(run, cursor, from, to);

  const std::vector<Hop> route = routeBetween(folder, from, to);
  std::vector<std::pair<StageId, StageId>> pairs;
  StageId at = from;
  for (const Hop& hop : route) {
    pairs.push_back(hop.direction == Direction::Forward ? std::pair(at, hop.to) : std::pair(hop.to, at));
    at = hop.to;
  }
  if (pairs.size() > 1) run.prepare(pairs);

  run.keep(from, cursor.stage);
  const Follower start(run, from, nodesToFollow(cursor));
  Follower follower = start;
  for (const Hop& hop : route) follower.advance(hop);
  if (!follower.trail().isGone() || route.size() == 1) return follower.matches();

  // A stage on the way may have been cut short, or may leave the node out for a while.
  run.keep(from, cursor.stage);
  Follower direct = start;
  direct.advance({to, from < to ? Direction::Forward : Direction::Backward});
  const std::vector<Match>& found = direct.trail().matches();
  const bool isSure =
      !found.empty() && found[0].relation <= Relation::Split && found[0].evidence <= Evidence::GradientId;
  return (isSure ? direct : follower).matches();
}

}  // namespace irnav
