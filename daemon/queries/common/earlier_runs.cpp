#include "queries/common/earlier_runs.h"

#include <algorithm>

#include "support/paths.h"

namespace irnav {
namespace {

// Of the first compilation's stages on all its tracks, in the order they were dumped.
std::vector<int64_t> timesOfFirstCompilation(const Folder& folder) {
  std::vector<int64_t> times;
  const Track* first = nullptr;
  for (const Stage& stage : folder.stages) {
    const Track& track = folder.tracks[stage.track];
    if (stage.stale || stage.viewOf != kNone) continue;
    if (first == nullptr && track.kind == Track::Kind::Main && track.stages.size() > 1) first = &track;
    if (first == nullptr || track.rank != first->rank || track.compilation != first->compilation) continue;
    if (const auto stamp = stampOf(stage.path)) times.push_back(stamp->modifiedNs);
  }
  return times;
}

bool timesRise(const std::vector<int64_t>& times) {
  size_t stepsBack = 0;
  for (size_t at = 1; at < times.size(); ++at) stepsBack += times[at] < times[at - 1] ? 1 : 0;
  // One step back leads to the stages that a longer run left.
  return stepsBack <= 1;
}

}  // namespace

bool startedAfter(const Folder& folder, int64_t timeNs) {
  const std::vector<int64_t> times = timesOfFirstCompilation(folder);
  return times.size() > 1 && times[0] - kSurelyLaterNs > timeNs && times[1] >= times[0] && timesRise(times);
}

size_t leftoverStages(const Folder& folder) {
  const std::vector<int64_t> times = timesOfFirstCompilation(folder);
  const auto isOlder = [&](int64_t time) { return time < times[0] - kSurelyLaterNs; };
  return std::ranges::count(folder.stages, true, &Stage::stale) +
         (timesRise(times) ? std::ranges::count_if(times, isOlder) : 0);
}

}  // namespace irnav
