#include "queries/common/tree_walk.h"

#include <algorithm>
#include <set>
#include <utility>

namespace irnav {
namespace {

constexpr size_t kMostHelpersCarried = 256;

}  // namespace

TreeWalk::TreeWalk(OpenRun& run, StageId stage, const std::vector<NodeId>& nodes, Direction direction,
                   StageId limit)
    : run_(run), ways_(run), direction_(direction), limit_(limit), stage_(stage) {
  const Trail start(nodes);
  for (const Match& match : start.matches()) walkers_.push_back({stage, match});
  planNextStages();
}

bool TreeWalk::isWithinLimit(StageId stage) const {
  return stage != kNone &&
         (limit_ == kNone || (direction_ == Direction::Forward ? stage <= limit_ : stage >= limit_));
}

void TreeWalk::planNextStages() {
  const OpenStage here = run_.open(stage_);
  std::map<GraphId, StageId> known;
  for (Walker& walker : walkers_) {
    if (walker.stage != stage_) continue;
    const auto [next, isNew] = known.try_emplace(here.dump().node(walker.match.node).graph);
    if (isNew) next->second = ways_.nearest(stage_, walker.match.node, direction_);
    walker.next = isWithinLimit(next->second) ? next->second : kNone;
  }
}

void TreeWalk::prepareAhead() {
  constexpr size_t kStagesAhead = 48;
  const Walker& leader = walkers_.front();
  if (leader.next == kNone || std::ranges::find(prepared_, leader.next) != prepared_.end()) return;
  const TrackId track =
      ways_.trackShowing(leader.stage, run_.open(leader.stage).dump().node(leader.match.node).graph);
  std::vector<std::pair<StageId, StageId>> pairs;
  prepared_.clear();
  for (StageId at = leader.stage, next = leader.next; isWithinLimit(next) && pairs.size() < kStagesAhead;
       at = std::exchange(next, nearestShowing(run_.folder(), track, next, direction_))) {
    pairs.emplace_back(std::min(at, next), std::max(at, next));
    prepared_.push_back(next);
  }
  if (pairs.size() > 2) run_.prepare(pairs);
}

const StagePair& TreeWalk::pairFrom(StageId stage) {
  const auto known = pairs_.find(stage);
  return known != pairs_.end()
             ? known->second
             : pairs_.emplace(stage, run_.pair(stage, Hop{stage_, direction_})).first->second;
}

std::vector<Match> TreeWalk::stepOf(const Walker& walker) {
  const StagePair& stages = pairFrom(walker.stage);
  if (stages.isIdentical()) return {{.node = walker.match.node}};
  const std::string& later = run_.folder().stages[std::max(stage_, walker.stage)].name;
  return stages.cross(direction_, [&](const Crossing& crossing) {
    return crossOnce(crossing, walker.match.node, later, run_.request().task);
  });
}

void TreeWalk::carry(const Walker& walker, bool workGoesOn, std::vector<Walker>& arrived) {
  const Matching& matching = pairFrom(walker.stage).matching();
  const std::vector<Link> links = matching.links(walker.match.node, direction_);
  // What an operation dissolved into is the work of others too, and so is a helper that was merged.
  const bool dissolves = !links.empty() && links[0].kind == Link::Kind::StandIn;
  const bool isShared = walker.match.helps && !links.empty() && !matching.isIdentity() &&
                        matching.links(links[0].to, Direction::Backward).size() > 1;
  if (workGoesOn && (dissolves || isShared)) return;
  for (Match& step : stepOf(walker)) {
    if (step.relation == Relation::Gone) step.goneIn = stage_;
    const bool isRecent = walker.match.helps ? walker.isRecent : true;
    arrived.push_back(
        {stage_, continued(walker.match, std::move(step)), walker.stage, walker.match.node, kNone, isRecent});
    if (walker.match.relation == Relation::Gone) break;
  }
}

bool TreeWalk::advance() {
  StageId next = kNone;
  for (const Walker& walker : walkers_) {
    if (walker.next != kNone && (next == kNone || (walker.next < next) == (direction_ == Direction::Forward)))
      next = walker.next;
  }
  if (next == kNone) return false;
  prepareAhead();
  stage_ = next;
  pairs_.clear();
  const auto linksOf = [&](const Walker& walker) {
    return pairFrom(walker.stage).matching().links(walker.match.node, direction_);
  };
  const bool workGoesOn = std::ranges::any_of(walkers_, [&](const Walker& walker) {
    if (walker.match.helps || walker.next != next) return !walker.match.helps;
    const std::vector<Link> links = linksOf(walker);
    return !links.empty() && links[0].kind != Link::Kind::StandIn;
  });

  std::vector<Walker> after;
  for (Walker& walker : walkers_) {
    if (walker.next != next) {
      after.push_back(walker);
    } else if (pairFrom(walker.stage).matching().hasLinks(walker.match.node, direction_)) {
      carry(walker, workGoesOn, after);
    } else if (!walker.match.helps && !workGoesOn) {
      walker.next = ways_.wayAround(walker.stage, walker.match.node, {next, direction_});
      if (isWithinLimit(walker.next)) after.push_back(walker);
    }
  }
  if (after.empty()) carry(walkers_.front(), false, after);
  regroup(std::move(after));
  planNextStages();
  return true;
}

void TreeWalk::regroup(std::vector<Walker> after) {
  std::ranges::stable_partition(after, [](const Walker& walker) { return !walker.match.helps; });
  const bool isRewritten = !after.empty() && after[0].stage == stage_ && after[0].lastStage != kNone &&
                           run_.open(after[0].lastStage).dump().op(after[0].lastNode) !=
                               run_.open(stage_).dump().op(after[0].match.node);
  std::set<std::pair<StageId, NodeId>> helpersBefore;
  for (const Walker& walker : walkers_) {
    if (isRewritten && walker.match.helps) helpersBefore.emplace(walker.stage, walker.match.node);
  }
  walkers_.clear();
  std::set<std::pair<StageId, NodeId>> reached;
  std::set<std::pair<StageId, GraphId>> homes;
  const OpenStage here = run_.open(stage_);
  const auto homeOf = [&](const Walker& walker) {
    return std::pair(walker.stage,
                     walker.stage == stage_ ? here.dump().node(walker.match.node).graph : kNone);
  };
  size_t helpers = 0;
  for (Walker& walker : after) {
    if (!reached.emplace(walker.stage, walker.match.node).second) continue;
    // A helper that stays behind in another function has become something of its own.
    if (!walker.match.helps) homes.insert(homeOf(walker));
    if (walker.match.helps && !homes.empty() && !homes.contains(homeOf(walker))) continue;
    if (walker.match.helps && ++helpers > kMostHelpersCarried) break;
    walker.isRecent = walker.isRecent && !helpersBefore.contains({walker.lastStage, walker.lastNode});
    walkers_.push_back(std::move(walker));
  }
}

std::vector<Match> TreeWalk::matchesIn(StageId stage) const {
  const bool workLives = !walkers_.empty() && !walkers_.front().match.helps;
  std::vector<Match> matches;
  for (const Walker& walker : walkers_) {
    if (walker.stage != stage) continue;
    // Helpers are listed only beside the work that they were made for.
    if (walker.match.helps && workLives && (!walker.isRecent || matches.empty())) continue;
    matches.push_back(walker.match);
  }
  if (!matches.empty() || walkers_.empty() || walkers_.front().match.relation != Relation::Gone)
    return matches;
  // The survivor is in another function, so the stage's own start has to do.
  const OpenStage opened = run_.open(stage);
  if (opened.dump().graphs().empty() || opened.dump().graph(0).header == kNone) return {};
  Match gone = walkers_.front().match;
  gone.node = opened.dump().graph(0).header;
  gone.reason.survivor = Survivor::Kind::Graph;
  return {gone};
}

}  // namespace irnav
