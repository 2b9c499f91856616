#include "queries/diff_logs.h"

#include <algorithm>

#include "queries/failed_pass.h"
#include "queries/tree_changes.h"

namespace irnav {
namespace {

using StageIds = std::pair<StageId, StageId>;

// The first of these stages before `limit` that changes the program, or kNone.
StageId firstChanging(OpenRun& run, const std::vector<StageId>& stages, StageId limit) {
  for (const StageId id : stages) {
    if (id >= limit) break;
    if (predecessorOf(run.folder(), id) != kNone && countsInTree(run, id).changed == true) return id;
  }
  return kNone;
}

// The stage of the other run that shows what this one's pass was given, or kNone.
StageId inputInOtherRun(const Folder& folder, StageId id, const PairedStages& paired, StageId StageIds::* own,
                        StageId StageIds::* other) {
  while ((id = predecessorOf(folder, id)) != kNone) {
    const auto pair = std::ranges::find(paired.pairs, id, own);
    if (pair != paired.pairs.end()) return (*pair).*other;
  }
  return kNone;
}

}  // namespace

bool areTwoLogs(Request& request, const DiffArguments& arguments) {
  return std::ranges::all_of(std::array{arguments.from, arguments.to}, [&](const Place& place) {
    return place.line == 0 && isPassLog(request, place);
  });
}

std::optional<Parting> firstParting(Request& request, const Folder& from, const Folder& to,
                                    const DiffArguments& arguments, const PairedStages& paired,
                                    size_t firstDiffering) {
  const auto [ours, theirs] =
      firstDiffering < paired.pairs.size() ? paired.pairs[firstDiffering] : StageIds(kNone, kNone);
  if (!from.isTree(0) || !to.isTree(0))
    return ours == kNone ? std::nullopt : std::optional(Parting{ours, theirs, from.stages[ours].name});
  OpenRun first(request, arguments.from.path);
  OpenRun second(request, arguments.to.path);
  const StageId extra = firstChanging(first, paired.onlyFrom, ours);
  const StageId input =
      extra == kNone ? kNone : inputInOtherRun(from, extra, paired, &StageIds::first, &StageIds::second);
  if (const StageId added = firstChanging(second, paired.onlyTo, theirs); added != kNone) {
    const StageId before = inputInOtherRun(to, added, paired, &StageIds::second, &StageIds::first);
    if (before != kNone && (input == kNone || added <= input))
      return Parting{before, added, to.stages[added].name};
  }
  if (input != kNone) return Parting{extra, input, from.stages[extra].name};
  if (ours == kNone) return std::nullopt;
  // A dump from before a pass shows the work of the pass before it, which only the second run may have.
  const bool followsExtra = theirs > 0 && std::ranges::binary_search(paired.onlyTo, theirs - 1);
  return Parting{ours, theirs, followsExtra ? to.stages[theirs].name : from.stages[ours].name};
}

}  // namespace irnav
