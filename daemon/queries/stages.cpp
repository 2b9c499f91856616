#include "queries/stages.h"

#include "queries/common/nodes.h"
#include "queries/common/open_run.h"
#include "support/error.h"

namespace irnav {
namespace {

void addCounts(OpenRun& run, StageId id, StageId before, StageRow& row) {
  // Without a predecessor, a stage is new, unless it only shows something in passing.
  row.changed = !row.view && row.kind != Track::Kind::Side;
  try {
    row.nodes = run.open(id).dump().operationCount();
    if (before != id) static_cast<ChangeCounts&>(row) = countsOf(run.pair(before, id).diff());
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {  // The other stages stay usable.
    run.request().warnOnce(error.what());
  }
}

}  // namespace

ChangeCounts countsOf(const Diff& diff) {
  return {!diff.empty(), diff.added.size(), diff.removed.size(), diff.changed.size()};
}

std::vector<StageRow> query::stages(Request& request, const StagesArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  const Folder& folder = run.folder();
  const bool compares = arguments.changed || !arguments.quick;
  std::vector<std::pair<StageId, StageId>> pairs;
  for (StageId id = 0; compares && id < folder.stages.size(); ++id) {
    const StageId before = predecessorOf(folder, id);
    pairs.emplace_back(before == kNone ? id : before, id);
  }
  if (compares) run.prepare(pairs);

  std::vector<StageRow> rows;
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    const Stage& stage = folder.stages[id];
    const Track& track = folder.trackOf(id);
    StageRow row = {stageInfo(stage), {},         track.compilation, track.name,
                    track.kind,       track.rank, stage.stale,       stage.viewOf != kNone};
    if (compares) addCounts(run, id, pairs[id].first, row);
    const bool isKeptEnd = arguments.ends && track.kind != Track::Kind::Side && track.stages.back() == id;
    if (!arguments.changed || isKeptEnd || row.changed == true) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace irnav
