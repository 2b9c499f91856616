#include "queries/common/ranks.h"

#include <map>

#include "support/paths.h"

namespace irnav {

std::optional<int64_t> rankOfFolder(std::string_view path) {
  for (const Reader* reader : allReaders()) {
    if (const auto rank = reader->rankOfFolder(fileName(path))) return rank;
  }
  return std::nullopt;
}

std::vector<RankDump> rankDumpsOf(const Folder& folder) {
  std::map<std::pair<std::string_view, std::optional<int64_t>>, RankDump> byPlace;
  for (const Track& track : folder.tracks) {
    if (track.kind != Track::Kind::Main || track.stages.empty()) continue;
    const Stage& last = folder.stages[track.stages.back()];
    if (last.stale) continue;
    const std::string_view own = parentPath(last.path);
    const std::optional<int64_t> rank = rankOfFolder(own);
    const std::string_view job = rank ? parentPath(own) : own;
    byPlace.try_emplace({job, rank}, RankDump{std::string(job), rank})
        .first->second.compilations.push_back(&track);
  }
  std::vector<RankDump> dumps;
  dumps.reserve(byPlace.size());
  for (auto& [place, dump] : byPlace) dumps.push_back(std::move(dump));
  return dumps;
}

StageId cutStageOf(const Folder& folder, const Track& compilation) {
  for (const StageId stage : compilation.stages) {
    const auto cuts = [&](const Reader* reader) { return reader->cutsProgram(folder.stages[stage].name); };
    if (std::ranges::any_of(allReaders(), cuts)) return stage;
  }
  return kNone;
}

}  // namespace irnav
