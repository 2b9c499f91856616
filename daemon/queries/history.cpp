#include "queries/history.h"

#include <algorithm>

#include "queries/common/nodes.h"
#include "queries/common/selection.h"

namespace irnav {
namespace {

// Where the node is in one stage.
struct Station {
  StageId stage = kNone;
  NodeId node = kNone;
};

// The node's own link. Where it was split or merged, that is the one to the first of the copies.
NodeId ownCounterpart(const StagePair& stages, NodeId node, Direction direction) {
  const std::vector<Link> links = stages.matching().links(node, direction);
  return links.empty() ? kNone : links[0].end(direction);
}

// Appends where the node is in each stage in that direction. Gives the first stage that lacks it, or kNone.
StageId extend(OpenRun& run, std::vector<Station>& stations, Direction direction) {
  while (true) {
    const auto [stage, node] = stations.back();
    run.prepareAhead(stage, direction);
    const Hop hop{run.next(stage, {node}, direction), direction};
    if (hop.to == kNone) return kNone;
    const NodeId next = ownCounterpart(run.pair(stage, hop), node, direction);
    if (next == kNone) return hop.to;
    stations.push_back({hop.to, next});
  }
}

class HistoryWriter {
 public:
  explicit HistoryWriter(OpenRun& run) : run_(run), folder_(run.folder()), task_(run.request().task) {}

  void addStart(Station first, StageId before) {
    Reason reason = {Reason::Kind::InFirstStage};
    if (before != kNone) {
      const size_t alike = run_.pair(before, first.stage).lookAlikes(first.node, Direction::Backward).size();
      reason = {Reason::Kind::NotIn, alike, folder_.stages[before].name};
    }
    addRow(first.stage, {.node = first.node, .relation = Relation::New, .reason = reason}, {});
  }

  // Adds a row if the step does anything to the node. Without `to.node`, it is the step that loses the node.
  void addStep(Station from, Station to) {
    const StagePair stages = run_.pair(from.stage, to.stage);
    if (stages.isIdentical()) return;
    std::vector<Match> matches = stages.cross(Direction::Forward, [&](const Crossing& crossing) {
      return crossOnce(crossing, from.node, folder_.stages[to.stage].name, task_);
    });
    const auto own = to.node == kNone ? matches.begin() : std::ranges::find(matches, to.node, &Match::node);
    if (own == matches.end() || own->relation == Relation::Same) return;
    Match match = *own;
    if (match.relation == Relation::Gone) match.goneIn = to.stage;
    matches.erase(own);
    addRow(to.stage, match, matches);
  }

  void addEnd(Station last) {
    if (lastStage_ != last.stage)
      addRow(last.stage, {.node = last.node, .reason = {Reason::Kind::InLastStage}}, {});
  }

  std::vector<HistoryRow> take() && { return std::move(rows_); }

 private:
  void addRow(StageId id, const Match& match, const std::vector<Match>& others) {
    const OpenStage stage = run_.open(id);
    HistoryRow& row = rows_.emplace_back(HistoryRow{matchInfo(folder_, id, stage, match)});
    for (const Match& other : others) row.others.push_back(nodeInfo(stage, other.node));
    lastStage_ = id;
    if (match.relation == Relation::Gone) return;
    for (const GradientLink& link : gradientNodesOf(stage.program(), match.node, task_))
      row.gradients.push_back({nodeInfo(stage, link.node), !link.sure});
    for (const GradientLink& link : forwardNodesOf(stage.program(), match.node, task_))
      row.forward.push_back({nodeInfo(stage, link.node), !link.sure});
  }

  OpenRun& run_;
  const Folder& folder_;
  const Task& task_;
  std::vector<HistoryRow> rows_;
  StageId lastStage_ = kNone;
};

}  // namespace

std::vector<HistoryRow> query::history(Request& request, const PlaceArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  const Folder& folder = run.folder();
  const Cursor cursor = request.cursor(arguments.at);
  const std::vector<NodeId> nodes = nodesToFollow(cursor);
  Station start{run.findStart(cursor.stage), nodes.empty() ? kNone : nodes[0]};
  if (start.stage == kNone || start.node == kNone) return {};
  if (nodes.size() > 1)
    request.warnings.emplace_back("the reference is ambiguous; this is the first candidate");
  run.keep(start.stage, cursor.stage);
  if (const StageId shown = folder.stages[start.stage].viewOf; shown != kNone) {
    start = {shown, ownCounterpart(run.pair(shown, start.stage), start.node, Direction::Backward)};
    if (start.node == kNone) return {};
  }

  std::vector<Station> stations = {start};
  const StageId before = extend(run, stations, Direction::Backward);
  std::reverse(stations.begin(), stations.end());
  const StageId after = extend(run, stations, Direction::Forward);

  HistoryWriter writer(run);
  writer.addStart(stations.front(), before);
  for (size_t at = 1; at < stations.size(); ++at) writer.addStep(stations[at - 1], stations[at]);
  if (after == kNone) {
    writer.addEnd(stations.back());
  } else {
    writer.addStep(stations.back(), {after, kNone});
  }
  std::vector<HistoryRow> rows = std::move(writer).take();
  // Further back, a node of a shared function has the lines of all its callers. The history is of this one's.
  addOrigin(rows.front(), cursor.stage, nodes[0]);
  return rows;
}

}  // namespace irnav
