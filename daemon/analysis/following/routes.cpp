#include "analysis/following/routes.h"

#include <algorithm>
#include <map>

#include "analysis/following/pass_pairs.h"

namespace irnav {
namespace {

// The nearest stage of the track on that side of `stage`, which need not be on it.
StageId beside(const Folder& folder, TrackId track, StageId stage, Direction direction) {
  if (track == kNone) return kNone;
  const std::vector<StageId>& stages = folder.tracks[track].stages;
  if (direction == Direction::Forward) {
    const auto after = std::upper_bound(stages.begin(), stages.end(), stage);
    return after == stages.end() ? kNone : *after;
  }
  const auto at = std::lower_bound(stages.begin(), stages.end(), stage);
  return at == stages.begin() ? kNone : *std::prev(at);
}

StageId nearer(StageId a, StageId b, Direction direction) {
  if (a == kNone || b == kNone) return std::min(a, b);
  return direction == Direction::Forward ? std::min(a, b) : std::max(a, b);
}

// From `stage` back to the start.
std::vector<StageId> ancestry(const Folder& folder, StageId stage) {
  std::vector<StageId> chain;
  for (; stage != kNone; stage = exitsOf(folder, stage, Direction::Backward).onward) chain.push_back(stage);
  return chain;
}

// What a stage is called in any run: its rank, compilation, track and name, and how many came before it so.
// Side graphs, views and leftovers have no such name.
std::vector<std::pair<Hash, StageId>> namedStages(const Folder& folder, bool withRanks) {
  std::vector<std::pair<Hash, StageId>> named;
  std::map<Hash, size_t> occurrences;
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    const Stage& stage = folder.stages[id];
    const Track& track = folder.trackOf(id);
    if (stage.viewOf != kNone || stage.stale || track.kind == Track::Kind::Side) continue;
    const Hash name =
        mix(hashOf(withRanks ? track.rank : ""), track.compilation, hashOf(track.name), hashOf(stage.name));
    named.emplace_back(mix(name, occurrences[name]++), id);
  }
  return named;
}

bool hasSeveralRanks(const Folder& folder) {
  return std::ranges::any_of(folder.tracks,
                             [&](const Track& track) { return track.rank != folder.tracks[0].rank; });
}

}  // namespace

StageId nearestShowing(const Folder& folder, TrackId track, StageId stage, Direction direction) {
  StageId nearest = kNone;
  for (; track != kNone; track = folder.tracks[track].outer)
    nearest = nearer(nearest, beside(folder, track, stage, direction), direction);
  return nearest;
}

bool encloses(const Folder& folder, TrackId outer, TrackId track) {
  while (track != kNone && track != outer) track = folder.tracks[track].outer;
  return track != kNone;
}

Exits exitsOf(const Folder& folder, StageId stage, Direction direction) {
  if (folder.stages[stage].viewOf != kNone) return {.onward = folder.stages[stage].viewOf};
  const TrackId own = folder.stages[stage].track;
  const Track& track = folder.tracks[own];
  if (folder.isTree(stage)) return {.onward = nearestShowing(folder, own, stage, direction)};
  Exits exits{.onward = beside(folder, own, stage, direction)};
  if (track.kind != Track::Kind::Main) {
    const StageId onMain = beside(folder, track.main, stage, direction);
    if (exits.onward == kNone && track.kind == Track::Kind::Side) {
      exits.onward = onMain;
    } else if (exits.onward == kNone && direction == Direction::Backward) {
      exits.onward = track.origin;
    }
    if (track.kind == Track::Kind::Branch) return exits;
  }
  for (const Track& branch : folder.tracks) {
    if (branch.kind == Track::Kind::Branch && !branch.stages.empty() && direction == Direction::Forward &&
        branch.origin == stage) {
      exits.branches.push_back(branch.stages.front());
    }
  }
  return exits;
}

StageId predecessorOf(const Folder& folder, StageId id) {
  const Track& track = folder.trackOf(id);
  if (folder.stages[id].viewOf != kNone) return kNone;
  // exitsOf() looks at every track, and a job has thousands.
  if (track.kind == Track::Kind::Main)
    return beside(folder, folder.stages[id].track, id, Direction::Backward);
  const StageId before = exitsOf(folder, id, Direction::Backward).onward;
  if (before == kNone || track.rejoins || track.stages.front() != id) return before;
  const bool onlyBranch =
      track.kind == Track::Kind::Branch && exitsOf(folder, before, Direction::Forward).branches.size() == 1;
  return onlyBranch ? before : kNone;
}

bool inOneCompilation(const Folder& folder, StageId a, StageId b) {
  return folder.trackOf(a).rank == folder.trackOf(b).rank &&
         folder.trackOf(a).compilation == folder.trackOf(b).compilation &&
         folder.stages[a].stale == folder.stages[b].stale;
}

Kinship kinshipOf(const Folder& folder, StageId a, StageId b) {
  if (!inOneCompilation(folder, a, b)) return Kinship::OtherRun;
  // Only its origin: an earlier main stage may still need inlining to look like the branch.
  if (const Track& later = folder.trackOf(std::max(a, b));
      later.kind == Track::Kind::Branch && !later.rejoins && later.origin == std::min(a, b))
    return Kinship::Segment;
  const bool areNested = folder.isTree(a) && folder.stages[a].track != folder.stages[b].track;
  return areNested ? Kinship::Excerpt : Kinship::SameRun;
}

std::vector<Hop> routeBetween(const Folder& folder, StageId from, StageId to) {
  std::vector<StageId> up = ancestry(folder, from);
  std::vector<StageId> down = ancestry(folder, to);
  if (up.back() != down.back()) return {{to, from < to ? Direction::Forward : Direction::Backward}};
  StageId common = kNone;
  while (!up.empty() && !down.empty() && up.back() == down.back()) {
    common = up.back();
    up.pop_back();
    down.pop_back();
  }
  up.push_back(common);
  std::vector<Hop> route;
  for (size_t at = 1; at < up.size(); ++at) route.push_back({up[at], Direction::Backward});
  for (size_t at = down.size(); at-- > 0;) route.push_back({down[at], Direction::Forward});
  return route;
}

PairedStages pairStages(const Folder& from, const Folder& to) {
  if (from.isTree(0) && to.isTree(0)) return pairPasses(from, to);
  const bool withRanks = hasSeveralRanks(from) || hasSeveralRanks(to);
  const auto named = namedStages(to, withRanks);
  std::map<Hash, StageId> unpaired(named.begin(), named.end());
  PairedStages paired;
  for (const auto& [name, id] : namedStages(from, withRanks)) {
    if (const auto other = unpaired.extract(name)) {
      paired.pairs.emplace_back(id, other.mapped());
    } else {
      paired.onlyFrom.push_back(id);
    }
  }
  for (const auto& [name, id] : named) {
    if (unpaired.contains(name)) paired.onlyTo.push_back(id);
  }
  return paired;
}

}  // namespace irnav
