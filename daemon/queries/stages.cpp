#include "queries/stages.h"

#include <map>

#include "queries/common/nodes.h"
#include "queries/common/open_run.h"
#include "queries/tree_changes.h"
#include "support/error.h"

namespace irnav {
namespace {

void addCounts(OpenRun& run, StageId id, StageId before, StageRow& row) {
  // Without a predecessor, a stage is new, unless it only shows something in passing.
  row.changed = !row.view && row.kind != Track::Kind::Side;
  try {
    row.nodes = run.open(id).dump().operationCount();
    if (before == id) return;
    static_cast<ChangeCounts&>(row) =
        run.folder().isTree(id) ? countsInTree(run, id) : countsOf(run.pair(before, id).diff());
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {  // The other stages stay usable.
    run.request().warnOnce(error.what());
  }
}

Hash likenessOf(const OpenStage& stage) {
  const Program program = stage.program();
  Hash hash = mix(1, stage.reader().settingsOfEveryRank(program));
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    const NodeTraits& traits = program.traits.nodes[node];
    hash = mix(hash, program.dump.op(node).hash(), traits.element.hash(), traits.shape.hash());
    for (const Reference& reference : program.dump.references(node))
      hash = mix(hash, program.dump.target(reference));
  }
  return hash;
}

void addLikeness(Request& request, std::vector<StageRow>& rows) {
  if (rows.empty() || rows.front().rank == rows.back().rank) return;
  std::map<std::tuple<std::string_view, uint32_t, std::string_view>, StageRow*> lastChanges;
  for (StageRow& row : rows) {
    if (row.changed == true && row.nodes) lastChanges[{row.rank, row.compilation, row.track}] = &row;
  }
  std::map<ContentId, Hash> known;
  for (const auto& [track, row] : lastChanges) {
    request.task.checkpoint();
    const OpenStage stage = request.open(*row);
    Hash& likeness = known[stage.contentId()];
    if (likeness == 0) likeness = likenessOf(stage);
    row->likeness = likeness;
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
  if (compares) run.prepare(pairs, Comparing::Diffs);

  std::vector<StageRow> rows;
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    const Stage& stage = folder.stages[id];
    const Track& track = folder.trackOf(id);
    StageRow row = {stageInfo(stage), {},         track.compilation, track.name,
                    track.kind,       track.rank, stage.stale,       stage.viewOf != kNone};
    row.mishap = stage.mishap;
    if (compares) addCounts(run, id, pairs[id].first, row);
    const bool isKeptEnd = arguments.ends && track.kind != Track::Kind::Side && track.stages.back() == id;
    if (!arguments.changed || isKeptEnd || row.changed == true || row.mishap) rows.push_back(std::move(row));
  }
  addLikeness(request, rows);
  return rows;
}

}  // namespace irnav
