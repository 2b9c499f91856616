#include "queries/ops.h"

#include <fmt/format.h>

#include "analysis/search/census.h"
#include "queries/common/each_stage.h"
#include "queries/common/nodes.h"
#include "queries/common/source_files.h"
#include "queries/symptoms/compilations.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

// Of a folder's compilations, the largest is the one that takes long.
OpenStage stageToCount(Request& request, const Place& at) {
  if (!isFolder(at.path)) return request.open(at);
  const auto folder = request.workspace.folder(at.path, request.task);
  const std::vector<const Track*> tracks = compilationsIn(*folder);
  if (tracks.size() < 2) return oneStage(request, at);
  const Track* largest = std::ranges::max(tracks, {}, [&](const Track* track) {
    return stampOf(folder->stages[track->stages.back()].path).value_or(FileStamp()).size;
  });
  const Stage& stage = folder->stages[largest->stages.back()];
  request.warnings.push_back(
      fmt::format("this is {}, of the largest of {} compilations; name a file for another stage",
                  relativePath(stage.path, at.path), tracks.size()));
  return request.open(stage);
}

Listing<OpCount> countedLines(const OpenStage& stage, uint32_t limit) {
  SourceFiles files({}, stage);
  Listing<OpCount> rows;
  for (LineCount& line : countByLine(stage.program(), stage.provenance())) {
    if (!rows.admits(limitOf(limit))) continue;
    rows.push_back({.count = line.count, .source = files.resolve(line.frame), .ops = std::move(line.ops)});
    if (line.copies > 2) rows.back().copies = line.copies;
  }
  return rows;
}

}  // namespace

Listing<OpCount> query::ops(Request& request, const OpsArguments& arguments) {
  const std::string& by = arguments.by;
  if (by == "source")
    return request.capped(countedLines(stageToCount(request, arguments.at), arguments.limit));
  if (!by.empty() && by != "op" && by != "scope" && by != "dialect")
    throw BadRequest(
        fmt::format("ops: 'by' must be op, scope, source or dialect, not '{}'", shortened(by, 40)));
  const auto count = [&](const OpenStage& stage) {
    if (by == "scope") return countOperatorsByScope(stage.trueProgram());
    return by == "dialect" ? countDialects(stage.dump()) : countOperators(stage.dump());
  };
  Listing<OpCount> rows;
  const auto add = [&](const std::vector<Count>& counts, const std::shared_ptr<const CountedStage>& stage) {
    for (const Count& each : counts) {
      if (!rows.admits(limitOf(arguments.limit))) continue;
      rows.push_back({each.name, each.count, by == "dialect", {}, stage});
      if (by == "scope") rows.back().scope = each.scope;
    }
  };
  if (const StageSet set = by == "scope" ? StageSet() : manyStages(request, arguments.at); set.folder) {
    for (const auto& [id, content, counts] : oncePerContent<std::vector<Count>>(request, set, count)) {
      const Stage& stage = set.folder->stages[id];
      const Track& track = set.folder->trackOf(id);
      if (track.kind == Track::Kind::Side && stage.path != arguments.at.path) continue;
      CountedStage counted = {stageInfo(stage), stage.track};
      if (track.rejoins) counted.part = track.name;
      counted.rank = track.rank;
      counted.isCut = rows.size() + counts->size() > limitOf(arguments.limit);
      add(*counts, std::make_shared<CountedStage>(std::move(counted)));
    }
  } else {
    add(count(oneStage(request, arguments.at)), nullptr);
  }
  return request.capped(std::move(rows));
}

}  // namespace irnav
