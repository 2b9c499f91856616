#include "queries/diff.h"

#include <algorithm>
#include <map>
#include <set>

#include "queries/common/nodes.h"
#include "queries/common/open_run.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

// Adds one tally for each operator, the most frequent first, and then one for the graphs.
void tally(DiffTally::Fate fate, const Dump& dump, const std::vector<NodeId>& nodes, size_t graphs,
           std::vector<DiffTally>& summary) {
  std::map<std::string_view, size_t> counts;
  for (const NodeId node : nodes) {
    const std::string_view kind = dump.role(node) == Role::Parameter ? "parameter" : "value";
    ++counts[dump.op(node).empty() ? kind : dump.op(node).text()];
  }
  for (const auto& [op, count] : counts) summary.push_back({fate, count, std::string(op)});
  std::ranges::stable_sort(std::span(summary).last(counts.size()), std::greater(), &DiffTally::count);
  if (graphs > 0) summary.push_back({fate, graphs});
}

StageDiff stageDiff(Request& request, const StagePair& stages) {
  const Diff& diff = stages.diff();
  const OpenStage& from = stages.from();
  const OpenStage& to = stages.to();
  StageDiff result = {{from.path(), from.firstLine()}, {to.path(), to.firstLine()}};
  std::vector<NodeId> changed;
  for (const Diff::Changed& each : diff.changed) {
    changed.push_back(each.to);
    if (!result.changed.admits(limits::kResultItems)) continue;
    const auto differences = [&](const Comparison& sides) {
      return differencesBetween(sides, each.from, each.to);
    };
    result.changed.push_back(
        {nodeInfo(from, each.from), nodeInfo(to, each.to), each.what, stages.compare(differences)});
  }
  const auto listOf = [&](const OpenStage& stage, const std::vector<NodeId>& nodes) {
    Listing<NodeInfo> list;
    for (const NodeId node : nodes) {
      if (list.admits(limits::kResultItems)) list.push_back(nodeInfo(stage, node));
    }
    return request.capped(std::move(list));
  };
  result.added = listOf(to, diff.added);
  result.removed = listOf(from, diff.removed);
  result.changed = request.capped(std::move(result.changed));
  if (diff.empty()) return result;
  tally(DiffTally::Fate::Added, to.dump(), diff.added, diff.graphsAdded, result.summary);
  tally(DiffTally::Fate::Removed, from.dump(), diff.removed, diff.graphsRemoved, result.summary);
  tally(DiffTally::Fate::Changed, to.dump(), changed, 0, result.summary);
  return result;
}

// The line and column at both ends of every link. Links that pair two nodes one to one come first.
std::vector<std::array<uint32_t, 4>> linkedPlaces(const StagePair& stages) {
  std::vector<Link> links;
  for (NodeId node = 0; node < stages.from().dump().nodeCount(); ++node)
    std::ranges::copy(stages.matching().links(node, Direction::Forward), std::back_inserter(links));
  std::ranges::stable_sort(links, {}, &Link::kind);
  std::vector<std::array<uint32_t, 4>> places;
  for (const Link& link : links) {
    const Node from = stages.from().dump().node(link.from);
    const Node to = stages.to().dump().node(link.to);
    const LineColumn start = stages.from().filePlace({from.line, from.column});
    const LineColumn end = stages.to().filePlace({to.line, to.column});
    places.push_back({start.line, start.column, end.line, end.column});
  }
  return places;
}

StageDiff diffOfStages(Request& request, const DiffArguments& arguments) {
  std::array<std::unique_ptr<OpenStage>, 2> opened;
  parallelFor(2, request.task, [&](size_t side) {
    opened[side] = std::make_unique<OpenStage>(request.open(side == 0 ? arguments.from : arguments.to));
  });
  const StagePair stages = pairOf(request, *opened[0], *opened[1]);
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

RunDiff diffOfRuns(Request& request, const DiffArguments& arguments) {
  const auto from = request.folder(arguments.from.path);
  const auto to = request.folder(arguments.to.path);
  const PairedStages paired = pairStages(*from, *to);
  if (paired.pairs.empty())
    throw Error("the two folders have no stage name in common; name two files to compare them");
  const auto open = [&](size_t at) -> StagePair {
    return {request.workspace, request.task, request.open(from->stages[paired.pairs[at].first]),
            request.open(to->stages[paired.pairs[at].second]), Kinship::OtherRun};
  };
  RunDiff result;
  result.stages.resize(paired.pairs.size());
  const auto compare = [&](size_t at) {
    const auto [one, other] = paired.pairs[at];
    result.stages[at] = {countsOf(open(at).diff()), stageInfo(from->stages[one]),
                         stageInfo(to->stages[other])};
  };
  parallelFor(paired.pairs.size(), request.task, compare, "comparing stages");

  const auto wholeDiff = [&](size_t at) {
    StageDiff diff = stageDiff(request, open(at));
    diff.name = result.stages[at].from.name;
    return diff;
  };
  const auto first = std::ranges::find(result.stages, std::optional(true), &ComparedStage::changed);
  if (first != result.stages.end()) result.firstDifference = wholeDiff(first - result.stages.begin());
  result.last = wholeDiff(lastRowOf(*from, paired, result.stages));
  for (const StageId id : paired.onlyFrom) result.onlyFrom.push_back(stageInfo(from->stages[id]));
  for (const StageId id : paired.onlyTo) result.onlyTo.push_back(stageInfo(to->stages[id]));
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
  return diffOfStages(request, arguments);
}

}  // namespace irnav
