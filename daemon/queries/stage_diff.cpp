#include "queries/stage_diff.h"

#include <algorithm>
#include <map>

#include "analysis/provenance/provenance.h"
#include "model/operator.h"
#include "queries/common/nodes.h"
#include "queries/common/open_run.h"

namespace irnav {
namespace {

// Where nothing says which came first: passes inline graphs, and lower one operation to several.
bool seemsEarlier(const OpenStage& one, const OpenStage& other) {
  const auto rank = [](const OpenStage& stage) {
    return std::tuple(-std::ssize(stage.dump().graphs()), stage.dump().operationCount(), stage.path(),
                      stage.firstLine());
  };
  return rank(one) < rank(other);
}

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

Diff turned(Diff diff) {
  std::swap(diff.added, diff.removed);
  std::swap(diff.graphsAdded, diff.graphsRemoved);
  for (Diff::Changed& each : diff.changed) std::swap(each.from, each.to);
  std::ranges::sort(diff.changed, {}, &Diff::Changed::to);
  return diff;
}

std::vector<Difference> differencesOf(const OrderedPair& pair, const Diff::Changed& node) {
  using Kind = Difference::Kind;
  std::vector<Difference> found = pair.stages.compare([&](const Comparison& sides) {
    return pair.isTurned ? differencesBetween(sides, node.to, node.from)
                         : differencesBetween(sides, node.from, node.to);
  });
  if (!pair.isTurned) return found;
  for (Difference& each : found) {
    std::swap(each.before, each.after);
    if (each.kind == Kind::AttributeAdded || each.kind == Kind::AttributeRemoved)
      each.kind = each.kind == Kind::AttributeAdded ? Kind::AttributeRemoved : Kind::AttributeAdded;
  }
  return found;
}

}  // namespace

OrderedPair orderedPair(Request& request, const OpenStage& first, const OpenStage& second) {
  const bool seemsTurned = seemsEarlier(second, first);
  const auto folder = request.workspace.folder((seemsTurned ? second : first).path(), request.task);
  const StageId one = folder->find(first.path(), first.firstLine());
  const StageId other = folder->find(second.path(), second.firstLine());
  const bool isOfOneRun = one != kNone && other != kNone && inOneCompilation(*folder, one, other);
  const bool isTurned = isOfOneRun ? other < one : seemsTurned;
  return {isTurned ? pairOf(request, second, first) : pairOf(request, first, second), isTurned};
}

OrderedPair orderedPairOfRuns(Request& request, const OpenStage& first, const OpenStage& second) {
  const bool isTurned = seemsEarlier(second, first);
  return {{request.workspace, request.task, isTurned ? second : first, isTurned ? first : second,
           Kinship::OtherRun},
          isTurned};
}

ChangeCounts countsOf(const OrderedPair& pair) {
  ChangeCounts counts = countsOf(pair.stages.diff());
  if (pair.isTurned) std::swap(counts.added, counts.removed);
  return counts;
}

StageDiff stageDiff(Request& request, const OrderedPair& pair) {
  using Fate = DiffTally::Fate;
  const Diff diff = pair.isTurned ? turned(pair.stages.diff()) : pair.stages.diff();
  const OpenStage& from = pair.isTurned ? pair.stages.to() : pair.stages.from();
  const OpenStage& to = pair.isTurned ? pair.stages.from() : pair.stages.to();
  StageDiff result = {{from.path(), from.firstLine()}, {to.path(), to.firstLine()}};
  std::vector<NodeId> changed;
  for (const Diff::Changed& each : diff.changed) {
    changed.push_back(each.to);
    if (!result.changed.admits(limits::kResultItems)) continue;
    result.changed.push_back(
        {nodeInfo(from, each.from), nodeInfo(to, each.to), each.what, differencesOf(pair, each)});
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
  tally(Fate::Added, to.dump(), diff.added, diff.graphsAdded, result.summary);
  tally(Fate::Removed, from.dump(), diff.removed, diff.graphsRemoved, result.summary);
  tally(Fate::Changed, to.dump(), changed, 0, result.summary);
  result.standingOf = [from, to, nodes = std::array{diff.added, diff.removed, changed}](Fate fate,
                                                                                        size_t index) {
    const OpenStage& stage = fate == Fate::Removed ? from : to;
    const NodeId node = nodes[static_cast<size_t>(fate)][index];
    return NodeStanding{std::optional<std::string>(stage.provenance().cell(node)),
                        computes(stage.dump().role(node))};
  };
  return result;
}

std::vector<std::array<uint32_t, 4>> linkedPlaces(const OrderedPair& pair) {
  const StagePair& stages = pair.stages;
  std::vector<Link> links;
  for (NodeId node = 0; node < stages.from().dump().nodeCount(); ++node)
    std::ranges::copy(stages.matching().links(node, Direction::Forward), std::back_inserter(links));
  std::ranges::stable_sort(links, {}, &Link::kind);
  std::vector<std::array<uint32_t, 4>> places;
  for (const Link& link : links) {
    const Node from = stages.from().dump().node(link.from);
    const Node to = stages.to().dump().node(link.to);
    LineColumn start = stages.from().filePlace({from.line, from.column});
    LineColumn end = stages.to().filePlace({to.line, to.column});
    if (pair.isTurned) std::swap(start, end);
    places.push_back({start.line, start.column, end.line, end.column});
  }
  return places;
}

}  // namespace irnav
