#include "analysis/following/routes.h"

#include <algorithm>
#include <map>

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

// From `stage` back to the start, through the branch `via` where that is an option.
std::vector<StageId> ancestry(const Folder& folder, StageId stage, TrackId via) {
  std::vector<StageId> chain;
  while (stage != kNone) {
    chain.push_back(stage);
    const Exits exits = exitsOf(folder, stage, Direction::Backward);
    const auto branch =
        std::ranges::find_if(exits.branches, [&](StageId id) { return folder.stages[id].track == via; });
    stage = branch != exits.branches.end() ? *branch : exits.onward;
  }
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

Exits exitsOf(const Folder& folder, StageId stage, Direction direction) {
  if (folder.stages[stage].viewOf != kNone) return {.onward = folder.stages[stage].viewOf};
  const TrackId own = folder.stages[stage].track;
  const Track& track = folder.tracks[own];
  Exits exits{.onward = beside(folder, own, stage, direction)};
  if (track.kind != Track::Kind::Main) {
    const StageId onMain = beside(folder, track.main, stage, direction);
    if (track.rejoins) {
      exits.onward = nearer(exits.onward, onMain, direction);
    } else if (exits.onward == kNone && track.kind == Track::Kind::Side) {
      exits.onward = onMain;
    } else if (exits.onward == kNone && direction == Direction::Backward) {
      exits.onward = track.origin;
    }
    if (track.kind == Track::Kind::Branch) return exits;
  }
  for (TrackId id = 0; id < folder.tracks.size(); ++id) {
    const Track& branch = folder.tracks[id];
    if (branch.kind != Track::Kind::Branch || branch.stages.empty()) continue;
    if (branch.rejoins) {
      if (branch.main != own) continue;
      const StageId first = beside(folder, id, stage, direction);
      if (first != kNone && nearer(first, exits.onward, direction) == first) exits.branches.push_back(first);
    } else if (direction == Direction::Forward && branch.origin == stage) {
      exits.branches.push_back(branch.stages.front());
    }
  }
  return exits;
}

StageId predecessorOf(const Folder& folder, StageId id) {
  const Track& track = folder.trackOf(id);
  if (folder.stages[id].viewOf != kNone) return kNone;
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
  const Track& one = folder.trackOf(a);
  const Track& other = folder.trackOf(b);
  const Track& branch = one.kind == Track::Kind::Main ? other : one;
  const bool crosses = (one.kind == Track::Kind::Main || other.kind == Track::Kind::Main) &&
                       branch.kind == Track::Kind::Branch;
  return crosses && branch.rejoins ? Kinship::Excerpt : Kinship::SameRun;
}

std::vector<Hop> routeBetween(const Folder& folder, StageId from, StageId to) {
  const TrackId via = folder.stages[folder.trackOf(from).rejoins ? from : to].track;
  std::vector<StageId> up = ancestry(folder, from, via);
  std::vector<StageId> down = ancestry(folder, to, via);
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
