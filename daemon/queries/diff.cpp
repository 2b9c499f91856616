#include "queries/diff.h"

#include <algorithm>
#include <map>
#include <set>

#include "queries/common/nodes.h"
#include "queries/common/open_run.h"
#include "queries/diff_logs.h"
#include "queries/stage_diff.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

StageDiff diffOfStages(Request& request, const DiffArguments& arguments) {
  std::array<std::unique_ptr<OpenStage>, 2> opened;
  parallelFor(2, request.task, [&](size_t side) {
    opened[side] = std::make_unique<OpenStage>(request.open(side == 0 ? arguments.from : arguments.to));
  });
  const OrderedPair stages = orderedPair(request, *opened[0], *opened[1]);
  StageDiff result = stageDiff(request, stages);
  if (arguments.pairs) result.pairs = linkedPlaces(stages);
  return result;
}

// The row that ends a track, and one that differs if any does. What runs is the last state of a branch that
// does not rejoin, even though the main graph is dumped again after it.
size_t lastRowOf(const Folder& from, const PairedStages& paired, const std::vector<ComparedStage>& rows) {
  std::set<TrackId> ended;
  std::tuple<bool, bool, size_t> best;
  for (size_t at = rows.size(); at-- > 0;) {
    const StageId stage = paired.pairs[at].first;
    if (!ended.insert(from.stages[stage].track).second) continue;
    const Track& track = from.trackOf(stage);
    best =
        std::max(best, {rows[at].changed == true, track.kind == Track::Kind::Branch && !track.rejoins, at});
  }
  return std::get<2>(best);
}

std::vector<UnequalRank> unequalRanks(const Folder& from, const Folder& to, const PairedStages& paired) {
  std::map<std::string, UnequalRank, decltype(&naturallyBefore)> byName(naturallyBefore);
  std::map<std::string_view, std::pair<StageId, StageId>> lastPairs;
  const auto rankOf = [&](const Folder& folder, StageId stage) -> UnequalRank& {
    const std::string& name = folder.trackOf(stage).rank;
    return byName.try_emplace(name, UnequalRank{name}).first->second;
  };
  for (const auto& [one, other] : paired.pairs) {
    UnequalRank& rank = rankOf(from, one);
    ++rank.common;
    rank.lastCommon = from.stages[one].name;
    lastPairs[rank.rank] = {one, other};
  }
  for (const StageId id : paired.onlyFrom) {
    UnequalRank& rank = rankOf(from, id);
    rank.toEndsEarly = (rank.onlyFrom.empty() || rank.toEndsEarly) && id >= lastPairs[rank.rank].first;
    rank.onlyFrom.push_back(stageInfo(from.stages[id]));
  }
  for (const StageId id : paired.onlyTo) {
    UnequalRank& rank = rankOf(to, id);
    rank.fromEndsEarly = (rank.onlyTo.empty() || rank.fromEndsEarly) && id >= lastPairs[rank.rank].second;
    rank.onlyTo.push_back(stageInfo(to.stages[id]));
  }
  // Two single processes are compared whatever their folders are called.
  const auto hasSeveral = [](const Folder& folder) {
    return std::ranges::any_of(folder.tracks,
                               [&](const Track& track) { return track.rank != folder.tracks[0].rank; });
  };
  std::vector<UnequalRank> ranks;
  if (!hasSeveral(from) && !hasSeveral(to)) return ranks;
  for (auto& [name, rank] : byName) {
    if (!rank.onlyFrom.empty() || !rank.onlyTo.empty()) ranks.push_back(std::move(rank));
  }
  return ranks;
}

RunDiff diffOfRuns(Request& request, const DiffArguments& arguments) {
  const auto from = request.folder(arguments.from.path);
  const auto to = request.folder(arguments.to.path);
  const PairedStages paired = pairStages(*from, *to);
  if (paired.pairs.empty())
    throw Error("the two runs have no stage name in common; name two stages to compare them");
  const auto openBoth = [&](StageId one, StageId other) {
    return orderedPairOfRuns(request, request.open(from->stages[one]), request.open(to->stages[other]));
  };
  const auto open = [&](size_t at) { return openBoth(paired.pairs[at].first, paired.pairs[at].second); };
  RunDiff result;
  result.stages.resize(paired.pairs.size());
  const auto compare = [&](size_t at) {
    const auto [one, other] = paired.pairs[at];
    result.stages[at] = {countsOf(open(at)), stageInfo(from->stages[one]), stageInfo(to->stages[other]),
                         from->trackOf(one).rank};
  };
  parallelFor(paired.pairs.size(), request.task, compare, "comparing stages");

  const auto wholeDiff = [&](size_t at) {
    StageDiff diff = stageDiff(request, open(at));
    diff.name = result.stages[at].from.name;
    return diff;
  };
  const auto first = std::ranges::find(result.stages, std::optional(true), &ComparedStage::changed);
  if (const auto parting =
          firstParting(request, *from, *to, arguments, paired, first - result.stages.begin())) {
    result.firstDifference = stageDiff(request, openBoth(parting->from, parting->to));
    result.firstDifference->name = parting->pass;
  }
  result.last = wholeDiff(lastRowOf(*from, paired, result.stages));
  for (const StageId id : paired.onlyFrom) result.onlyFrom.push_back(stageInfo(from->stages[id]));
  for (const StageId id : paired.onlyTo) result.onlyTo.push_back(stageInfo(to->stages[id]));
  result.ranks = unequalRanks(*from, *to, paired);
  return result;
}

}  // namespace

std::variant<StageDiff, RunDiff> query::diff(Request& request, const DiffArguments& arguments) {
  const bool fromFolder = isFolder(arguments.from.path);
  if (fromFolder != isFolder(arguments.to.path)) {
    request.open(fromFolder ? arguments.to : arguments.from);  // A missing file is the better message.
    throw BadRequest("diff compares two files or two folders, not one of each");
  }
  if (fromFolder) return diffOfRuns(request, arguments);
  if (!areTwoLogs(request, arguments)) return diffOfStages(request, arguments);
  RunDiff runs = diffOfRuns(request, arguments);
  StageDiff first = runs.firstDifference.value_or(StageDiff());
  runs.added = std::move(first.added);
  runs.removed = std::move(first.removed);
  runs.changed = std::move(first.changed);
  return runs;
}

}  // namespace irnav
