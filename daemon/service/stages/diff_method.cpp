#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>

#include "service/gaps.h"
#include "service/stages/diff_text.h"
#include "service/stages/diff_value.h"
#include "service/stages/stage_methods.h"
#include "service/stages/trail.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

Value diffOfStages(Request& request) {
  std::array<std::unique_ptr<OpenStage>, 2> opened;
  parallelFor(2, request.task, [&](size_t side) {
    opened[side] = std::make_unique<OpenStage>(request.stage(side == 0 ? "from" : "to"));
  });
  const OpenStage& from = *opened[0];
  const OpenStage& to = *opened[1];
  const auto folder = request.workspace.folder(from.path(), request.task);
  const StageId fromId = folder->find(from.path(), from.firstLine());
  const StageId toId = folder->find(to.path(), to.firstLine());
  const Kinship kinship =
      fromId == kNone || toId == kNone ? Kinship::OtherRun : kinshipOf(*folder, fromId, toId);
  const StagePair stages(request, from, to, kinship);
  Value result = diffValue(request, stages);
  if (request["pairs"].flag()) result.set("pairs", linkedLinesValue(stages));
  return result;
}

// What a stage is called in any run: its rank, compilation, track and name, and how many came before it so.
// Side graphs, views and leftovers have no such name.
std::vector<std::pair<Hash, StageId>> namedStages(const Folder& folder, bool withRanks) {
  std::vector<std::pair<Hash, StageId>> named;
  std::map<Hash, size_t> occurrences;
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    const Stage& stage = folder.stages[id];
    const Track& track = folder.trackOf(id);
    if (stage.viewOf != kNone || stage.stale || track.kind == Track::Kind::Side) continue;
    const Hash name =
        mix(hashOf(withRanks ? track.rank : ""), track.compilation, hashOf(track.name), hashOf(stage.name));
    named.emplace_back(mix(name, occurrences[name]++), id);
  }
  return named;
}

bool hasSeveralRanks(const Folder& folder) {
  return std::ranges::any_of(folder.tracks,
                             [&](const Track& track) { return track.rank != folder.tracks[0].rank; });
}

class FolderComparison {
 public:
  explicit FolderComparison(Request& request)
      : request_(request),
        from_(request.folder(request["from"].string())),
        to_(request.folder(request["to"].string())) {
    const bool withRanks = hasSeveralRanks(*from_) || hasSeveralRanks(*to_);
    const auto named = namedStages(*to_, withRanks);
    std::map<Hash, StageId> unpaired(named.begin(), named.end());
    for (const auto& [name, id] : namedStages(*from_, withRanks)) {
      if (const auto other = unpaired.extract(name)) {
        pairs_.emplace_back(id, other.mapped());
      } else {
        onlyFrom_.push(stageValue(from_->stages[id]));
      }
    }
    for (const auto& [name, id] : named) {
      if (unpaired.contains(name)) onlyTo_.push(stageValue(to_->stages[id]));
    }
    if (pairs_.empty())
      throw Error("the two folders have no stage name in common; name two files to compare them");
  }

  Value result() {
    std::vector<Value> rows(pairs_.size());
    parallelFor(pairs_.size(), request_.task, [&](size_t at) { rows[at] = rowOf(at); }, "comparing stages");
    const auto first = std::ranges::find_if(rows, [](const Value& row) { return row["changed"].flag(); });
    Value result;
    result.set("first_difference", first == rows.end() ? Value() : wholeDiff(first - rows.begin()));
    result.set("last", wholeDiff(lastOf(rows)));
    return std::move(
        result.set("stages", std::move(rows)).set("only_from", onlyFrom_).set("only_to", onlyTo_));
  }

 private:
  StagePair open(size_t at) const {
    return {request_, request_.workspace.open(from_->stages[pairs_[at].first], request_.task),
            request_.workspace.open(to_->stages[pairs_[at].second], request_.task), Kinship::OtherRun};
  }

  Value rowOf(size_t at) const {
    const StagePair stages = open(at);
    {
      const std::scoped_lock lock(warning_);
      warnOfGap(request_, stages.from());
      warnOfGap(request_, stages.to());
    }
    const Diff& diff = stages.diff();
    const Stage& stage = from_->stages[pairs_[at].first];
    return Value::map({{"name", stage.name},
                       {"from", stageValue(stage)},
                       {"to", stageValue(to_->stages[pairs_[at].second])},
                       {"changed", !diff.empty()},
                       {"added", diff.added.size()},
                       {"removed", diff.removed.size()},
                       {"modified", diff.changed.size()}});
  }

  Value wholeDiff(size_t at) const {
    return std::move(diffValue(request_, open(at)).set("name", from_->stages[pairs_[at].first].name));
  }

  // The end of a track, and one that differs if any does. What runs is the last state of a branch that does
  // not rejoin, even though the main graph is dumped again after it.
  size_t lastOf(const std::vector<Value>& rows) const {
    std::set<TrackId> ended;
    std::tuple<bool, bool, size_t> best;
    for (size_t at = pairs_.size(); at-- > 0;) {
      if (!ended.insert(from_->stages[pairs_[at].first].track).second) continue;
      const Track& track = from_->trackOf(pairs_[at].first);
      best = std::max(best,
                      {rows[at]["changed"].flag(), track.kind == Track::Kind::Branch && !track.rejoins, at});
    }
    return std::get<2>(best);
  }

  Request& request_;
  mutable std::mutex warning_;  // rows are made on all cores
  std::shared_ptr<const Folder> from_;
  std::shared_ptr<const Folder> to_;
  std::vector<std::pair<StageId, StageId>> pairs_;
  Value onlyFrom_ = Value::list();
  Value onlyTo_ = Value::list();
};

Value diff(Request& request) {
  const bool fromFolder = isFolder(request["from"].string());
  if (fromFolder != isFolder(request["to"].string())) {
    request.stage(fromFolder ? "to" : "from");  // a missing file is the better message
    throw BadRequest("diff compares two files or two folders, not one of each");
  }
  return fromFolder ? FolderComparison(request).result() : diffOfStages(request);
}

bool showsDifference(const Value& result) {
  if (!result.has("stages")) return !result["summary"].string().empty();
  return result.has("first_difference") || result["only_from"].size() + result["only_to"].size() > 0;
}

}  // namespace

Method diffMethod() {
  return {
      .name = "diff",
      .summary = "What differs between two stages, or two runs, whatever the numbering",
      .arguments = {{"from", Argument::Type::Stage, "a stage, or a dump folder", Argument::Need::Positional},
                    {"to", Argument::Type::Stage, "another of the same kind", Argument::Need::Positional},
                    {"pairs", Argument::Type::Flag,
                     "also give the line and column of every node in both stages"}},
      .result =
          "for stages {from, to, summary, added: [node], removed: [node], changed: [{from, to, what, "
          "details}]}; "
          "for folders {first_difference, last, stages, only_from, only_to}",
      .run = diff,
      .render = renderDiff,
      .isNegative = showsDifference};
}

}  // namespace irnav
