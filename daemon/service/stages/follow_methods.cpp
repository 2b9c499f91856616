#include <fmt/format.h>

#include "service/results.h"
#include "service/stages/match_text.h"
#include "service/stages/stage_methods.h"
#include "service/stages/trail.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

std::string whyApart(const Stage& to, std::string_view what) {
  return fmt::format("{} belongs to {}, so no node leads there; diff can compare the two", fileName(to.path),
                     what);
}

// As a renamed file is: nothing says which compilation it came from.
bool standsAlone(const Folder& folder, StageId id) {
  return !folder.stages[id].stale && folder.trackOf(id).kind == Track::Kind::Main &&
         folder.trackOf(id).stages.size() == 1;
}

Value followByStructure(Request& request, const Cursor& cursor, std::string_view rank,
                        const OpenStage& target) {
  const auto folder = request.folder(target.path());
  const StageId id = folder->find(target.path(), target.firstLine());
  const std::vector<NodeId> nodes = nodesToFollow(request, cursor);
  Value matches = Value::list();
  if (id == kNone || nodes.empty()) return matches;
  if (const std::string& other = folder->trackOf(id).rank; !rank.empty() && !other.empty() && rank != other) {
    request.warnings.push_back(whyApart(folder->stages[id], "another rank"));
    return matches;
  }
  const StagePair stages(request, cursor.stage, target, Kinship::OtherRun);
  for (const Match& match : crossOnce(stages, nodes[0], Direction::Forward, "the other run")) {
    matches.push(matchValue(*folder, id, target, match));
  }
  return request.capped(std::move(matches));
}

std::string whyApart(const Folder& folder, StageId from, StageId to) {
  std::string_view what = "another compilation";
  if (folder.trackOf(from).rank != folder.trackOf(to).rank) what = "another rank";
  if (folder.stages[from].stale != folder.stages[to].stale) what = "another run that used this folder";
  return whyApart(folder.stages[to], what);
}

// Between two main stages, a node's own function may have been dumped after each of its passes.
void takeDetours(Trail& trail, const Folder& folder, Hop hop) {
  const auto isMain = [&](StageId id) { return folder.trackOf(id).kind == Track::Kind::Main; };
  if (!isMain(trail.stage()) || !isMain(hop.to)) return;
  const std::vector<StageId> branches = exitsOf(folder, trail.stage(), hop.direction).branches;
  if (branches.empty() || !folder.trackOf(branches[0]).rejoins) return;
  for (StageId next = trail.next(hop.direction); next != kNone && !isMain(next);
       next = trail.next(hop.direction)) {
    trail.advance({next, hop.direction});
  }
}

Value follow(Request& request) {
  const Cursor cursor = request.cursor();
  const OpenStage target = request.stage("to");
  Pipeline pipeline(request, request.path());
  const Folder& folder = pipeline.folder();
  const StageId from = pipeline.find(request.path(), cursor.stage.firstLine());
  const StageId to = pipeline.find(target.path(), target.firstLine());
  const std::string rank = from == kNone ? "" : folder.trackOf(from).rank;
  if (from == kNone || to == kNone || (from != to && standsAlone(folder, from) && standsAlone(folder, to))) {
    return followByStructure(request, cursor, rank, target);
  }
  if (!inOneCompilation(folder, from, to)) {
    request.warnings.push_back(whyApart(folder, from, to));
    return Value::list();
  }

  const std::vector<Hop> route = routeBetween(folder, from, to);
  std::vector<std::pair<StageId, StageId>> pairs;
  StageId at = from;
  for (const Hop& hop : route) {
    pairs.push_back(hop.direction == Direction::Forward ? std::pair(at, hop.to) : std::pair(hop.to, at));
    at = hop.to;
  }
  if (pairs.size() > 1) pipeline.prepare(pairs);

  pipeline.keep(from, cursor.stage);
  const Trail start(pipeline, from, nodesToFollow(request, cursor));
  Trail trail = start;
  for (const Hop& hop : route) {
    takeDetours(trail, folder, hop);
    trail.advance(hop);
  }
  if (!trail.isGone() || route.size() == 1) return trail.toValue();

  // A stage on the way may have been cut short, or may leave the node out for a while.
  pipeline.keep(from, cursor.stage);
  Trail direct = start;
  direct.advance({to, from < to ? Direction::Forward : Direction::Backward});
  const bool found = !direct.matches().empty() && direct.matches()[0].relation <= Relation::Split &&
                     direct.matches()[0].evidence <= Evidence::GradientId;
  return found ? direct.toValue() : trail.toValue();
}

// Goes on through the stages that equal the trail's, to the last of them in that direction.
// Gives the first one beyond, or kNone.
StageId skipEqualStages(Pipeline& pipeline, Trail& trail, Direction direction) {
  while (true) {
    const Hop hop{trail.next(direction), direction};
    if (hop.to == kNone || pipeline.pair(trail.stage(), hop).differs()) return hop.to;
    trail.advance(hop);
  }
}

Value step(Request& request, Direction direction) {
  Pipeline pipeline(request, request.path());
  const Cursor cursor = request.cursor();
  const StageId start = pipeline.findStart(cursor.stage);
  const std::vector<NodeId> nodes = nodesToFollow(request, cursor);
  if (start == kNone || nodes.empty()) return Value::list();
  pipeline.keep(start, cursor.stage);
  Trail trail(pipeline, start, nodes);
  if (const StageId shown = pipeline.folder().stages[start].viewOf; shown != kNone) {
    trail.advance({shown, Direction::Backward});
    trail.forgetChanges();
  }

  const bool adjacent = request["adjacent"].flag();
  const StageId next = adjacent ? trail.next(direction) : skipEqualStages(pipeline, trail, direction);
  if (next == kNone) return Value::list();
  trail.advance({next, direction});
  if (!adjacent && direction == Direction::Backward) skipEqualStages(pipeline, trail, direction);
  return trail.toValue();
}

constexpr Argument kAdjacent = {"adjacent", Argument::Type::Flag,
                                "go to the very next stage, even if it is equal"};

}  // namespace

std::vector<Method> followMethods() {
  return {
      {.name = "follow",
       .summary = "Where a node is in an earlier or later stage",
       .arguments = {kPosition,
                     {"to", Argument::Type::Stage, "the stage to look in", Argument::Need::Required}},
       .result = "[match]: a node with `relation`, `evidence`, `stage`, and `what`, `details` or `gone_in`",
       .run = follow,
       .render = renderMatches},
      {.name = "next_stage",
       .summary = "Where a node is in the next stage that differs",
       .arguments = {kPosition, kAdjacent},
       .result = "[match]; none after the last stage",
       .run = [](Request& request) { return step(request, Direction::Forward); },
       .render = renderMatches},
      {.name = "previous_stage",
       .summary = "Where a node is in the previous stage that differs",
       .arguments = {kPosition, kAdjacent},
       .result = "[match], in the first of a run of equal stages; none before the first stage",
       .run = [](Request& request) { return step(request, Direction::Backward); },
       .render = renderMatches},
  };
}

}  // namespace irnav
