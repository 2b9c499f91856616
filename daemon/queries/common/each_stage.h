// Asks one question of many stages, on all cores, and of equal stages once.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "queries/common/selection.h"

namespace irnav {

template <typename Result>
struct StageResult {
  StageId stage = kNone;
  ContentId content = 0;
  std::shared_ptr<const Result> result;
};

// The results are in the order of the stages. A stage that cannot be read becomes a warning.
template <typename Result, typename Ask>
std::vector<StageResult<Result>> oncePerContent(Request& request, const StageSet& set, const Ask& ask) {
  std::mutex mutex;
  std::map<ContentId, std::shared_ptr<Result>> byContent;
  std::vector<StageResult<Result>> results(set.folder->stages.size());
  const auto visit = [&](StageId id, const OpenStage& stage) {
    request.noteGaps(stage);
    std::unique_lock lock(mutex);
    const auto [entry, first] = byContent.try_emplace(stage.contentId(), std::make_shared<Result>());
    const std::shared_ptr<Result> result = entry->second;
    results[id] = {id, stage.contentId(), result};
    lock.unlock();
    if (first) *result = ask(stage);
  };
  for (std::string& failure : request.workspace.openAll(*set.folder, set.stages, request.task, visit)) {
    request.warnings.push_back(std::move(failure));
  }
  std::erase_if(results, [](const StageResult<Result>& each) { return !each.result; });
  return results;
}

}  // namespace irnav
