#include "analysis/following/pass_pairs.h"

#include <algorithm>
#include <map>

namespace irnav {
namespace {

struct Pass {
  Hash name = 0;
  StageId stage = kNone;
};
using Passes = std::vector<Pass>;

// What stands in brackets says how a pass ended or what came before it, and may differ for the same pass.
std::map<Hash, Passes> passesByTrack(const Folder& folder) {
  std::map<Hash, Passes> tracks;
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    const Stage& stage = folder.stages[id];
    if (stage.viewOf != kNone || stage.stale) continue;
    const Hash track = mix(folder.trackOf(id).compilation, hashOf(folder.trackOf(id).name));
    tracks[track].push_back({hashOf(std::string_view(stage.name).substr(0, stage.name.find(" ("))), id});
  }
  return tracks;
}

// How many passes of each list to leave out before they agree again for a while. The fewest are taken.
std::pair<size_t, size_t> passesToSkip(std::span<const Pass> from, std::span<const Pass> to) {
  constexpr size_t kMostSkipped = 256;
  for (const size_t agreeing : {3, 1}) {
    for (size_t skipped = 1; skipped < std::min(from.size() + to.size(), kMostSkipped); ++skipped) {
      for (size_t one = skipped - std::min(skipped, to.size() - 1); one <= std::min(skipped, from.size() - 1);
           ++one) {
        const auto first = [&](std::span<const Pass> rest) {
          return rest.first(std::min(rest.size(), agreeing));
        };
        if (std::ranges::equal(first(from.subspan(one)), first(to.subspan(skipped - one)), {}, &Pass::name,
                               &Pass::name))
          return {one, skipped - one};
      }
    }
  }
  return {1, 1};
}

}  // namespace

PairedStages pairPasses(const Folder& from, const Folder& to) {
  PairedStages paired;
  const auto leaveOut = [](std::span<const Pass>& passes, size_t count, std::vector<StageId>& only) {
    for (const Pass& pass : passes.first(count)) only.push_back(pass.stage);
    passes = passes.subspan(count);
  };
  std::map<Hash, Passes> earlier = passesByTrack(from);
  std::map<Hash, Passes> later = passesByTrack(to);
  for (const auto& [track, passes] : later) earlier.try_emplace(track);
  for (const auto& [track, passes] : earlier) {
    std::span<const Pass> one = passes;
    std::span<const Pass> other = later[track];
    while (!one.empty() && !other.empty()) {
      if (one[0].name == other[0].name) {
        paired.pairs.emplace_back(one[0].stage, other[0].stage);
        one = one.subspan(1);
        other = other.subspan(1);
        continue;
      }
      const auto [ours, theirs] = passesToSkip(one, other);
      leaveOut(one, ours, paired.onlyFrom);
      leaveOut(other, theirs, paired.onlyTo);
    }
    leaveOut(one, one.size(), paired.onlyFrom);
    leaveOut(other, other.size(), paired.onlyTo);
  }
  std::ranges::sort(paired.pairs);
  std::ranges::sort(paired.onlyFrom);
  std::ranges::sort(paired.onlyTo);
  return paired;
}

}  // namespace irnav
