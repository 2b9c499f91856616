#include "queries/common/compare_ahead.h"

#include <algorithm>
#include <set>

#include "analysis/following/routes.h"
#include "workspace/common_part.h"
#include "workspace/stage_pair.h"

namespace irnav {
namespace {

struct ReadStage {
  std::optional<ContentId> content;  // It is not set if the stage could not be read.
  uint32_t nodes = 0;
  bool awaitsTraits = false;
};

// By StageId. The traits of a small stage are read too, while its file is open.
std::vector<ReadStage> readAhead(Request& request, const Folder& folder, const StageIdPairs& pairs) {
  constexpr uint32_t kSmallStageNodes = 2000;
  std::set<StageId> wanted;
  for (const auto& [from, to] : pairs) wanted.insert({from, to});
  std::vector<ReadStage> read(folder.stages.size());
  const auto note = [&](StageId id, const OpenStage& stage) {
    const uint32_t nodes = stage.dump().nodeCount();
    const bool needsTraits = !folder.isTree(id);  // There, most are never needed.
    read[id] = {stage.contentId(), nodes, needsTraits && nodes > kSmallStageNodes};
    if (needsTraits && !read[id].awaitsTraits) stage.traits();
  };
  request.workspace.openAll(folder, {wanted.begin(), wanted.end()}, request.task, note);
  return read;
}

// The largest come first, so that no core is left alone with a long one, and later traits take over the
// memory that matching has freed.
StageIdPairs distinctPairs(const StageIdPairs& pairs, const std::vector<ReadStage>& read) {
  StageIdPairs distinct;
  std::set<std::pair<ContentId, ContentId>> seen;
  for (const auto& [from, to] : pairs) {
    const std::optional<ContentId> before = read[from].content;
    const std::optional<ContentId> after = read[to].content;
    if (before && after && before != after && seen.emplace(*before, *after).second)
      distinct.emplace_back(from, to);
  }
  std::ranges::stable_sort(distinct, std::greater(), [&](const auto& pair) {
    return std::max(read[pair.first].nodes, read[pair.second].nodes);
  });
  return distinct;
}

// Adds each large stage, paired with kNone, to have its traits read. That comes a little ahead of its first
// pair, so that the pair does not wait.
StageIdPairs withTraitsAhead(const StageIdPairs& pairs, const std::vector<ReadStage>& read) {
  constexpr size_t kPairsAhead = 4;
  StageIdPairs steps;
  std::set<std::optional<ContentId>> listed;
  for (size_t at = 0; at < pairs.size() + kPairsAhead; ++at) {
    if (at >= kPairsAhead) steps.push_back(pairs[at - kPairsAhead]);
    if (at >= pairs.size()) continue;
    for (const StageId stage : {pairs[at].first, pairs[at].second}) {
      if (read[stage].awaitsTraits && listed.insert(read[stage].content).second)
        steps.emplace_back(stage, kNone);
    }
  }
  return steps;
}

}  // namespace

void compareAhead(Request& request, const Folder& folder, const StageIdPairs& pairs, Comparing comparing) {
  Workspace& workspace = request.workspace;
  const Task& task = request.task;
  const std::vector<ReadStage> read = readAhead(request, folder, pairs);
  const StageIdPairs steps = withTraitsAhead(distinctPairs(pairs, read), read);
  const auto take = [&](size_t at) {
    const auto [from, to] = steps[at];
    const OpenStage earlier = workspace.open(folder.stages[from], task);
    if (to == kNone) return static_cast<void>(earlier.traits());
    const OpenStage later = workspace.open(folder.stages[to], task);
    const StagePair stages(workspace, task, earlier, later, kinshipOf(folder, from, to), {},
                           commonPartOf(workspace, folder, {from, earlier}, {to, later}, task));
    stages.matching();
    if (comparing == Comparing::Diffs) stages.diff();
  };
  parallelFor(steps.size(), task, take, "comparing stages");
}

}  // namespace irnav
