#include "queries/history.h"

#include <algorithm>

#include "queries/common/nodes.h"
#include "queries/common/selection.h"
#include "queries/common/tree_walk.h"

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

// The next stage in that direction, which is kNone at the end. Its node is kNone if that stage lacks it.
Station stationAfter(OpenRun& run, Station here, Direction direction) {
  const Hop hop{run.next(here.stage, {here.node}, direction), direction};
  return {hop.to, hop.to == kNone ? kNone : ownCounterpart(run.pair(here.stage, hop), here.node, direction)};
}

// Appends where the node is in each stage in that direction. Gives the first stage that lacks it, or kNone.
StageId extend(OpenRun& run, std::vector<Station>& stations, Direction direction) {
  while (true) {
    run.prepareAhead(stations.back().stage, {direction});
    const Station next = stationAfter(run, stations.back(), direction);
    if (next.node == kNone) return next.stage;
    stations.push_back(next);
  }
}

// The node at a position, in a stage that is no view. Its node is kNone if there is none.
Station stationAt(OpenRun& run, const Place& position) {
  const Cursor cursor = run.request().cursor(position);
  const std::vector<NodeId> nodes = nodesToFollow(cursor);
  const StageId stage = run.findStart(cursor.stage);
  if (stage == kNone || nodes.empty()) return {};
  if (nodes.size() > 1) run.request().warnOnce("the reference is ambiguous; this is the first candidate");
  run.keep(stage, cursor.stage);
  const StageId shown = run.folder().stages[stage].viewOf;
  if (shown == kNone) return {stage, nodes[0]};
  return {shown, ownCounterpart(run.pair(shown, stage), nodes[0], Direction::Backward)};
}

// `before` is the stage that lacks the node, or kNone.
Match firstAppearance(OpenRun& run, Station first, StageId before) {
  Reason reason = {Reason::Kind::InFirstStage};
  if (before != kNone) {
    const size_t alike = run.pair(before, first.stage).lookAlikes(first.node, Direction::Backward).size();
    reason = {Reason::Kind::NotIn, alike, run.folder().stages[before].name};
  }
  return {.node = first.node, .relation = Relation::New, .reason = reason};
}

// What a step makes of the node, with its own counterpart first. It is empty if the step does nothing to it.
// Without `to.node`, it is the step that loses the node.
std::vector<Match> effectOfStep(OpenRun& run, Station from, Station to) {
  const StagePair stages = run.pair(from.stage, to.stage);
  if (stages.isIdentical()) return {};
  std::vector<Match> matches = stages.cross(Direction::Forward, [&](const Crossing& crossing) {
    return crossOnce(crossing, from.node, run.folder().stages[to.stage].name, run.request().task);
  });
  const auto own = to.node == kNone ? matches.begin() : std::ranges::find(matches, to.node, &Match::node);
  if (own == matches.end() || own->relation == Relation::Same) return {};
  if (own->relation == Relation::Gone) own->goneIn = to.stage;
  std::rotate(matches.begin(), own, own + 1);
  return matches;
}

Listing<MatchInfo> matchesInStage(OpenRun& run, StageId id, const std::vector<Match>& matches) {
  const OpenStage stage = run.open(id);
  Listing<MatchInfo> listed;
  for (const Match& match : matches) listed.push_back(matchInfo(run.folder(), id, stage, match));
  return run.request().capped(std::move(listed));
}

class HistoryWriter {
 public:
  explicit HistoryWriter(OpenRun& run) : run_(run), folder_(run.folder()), task_(run.request().task) {}

  void addStart(Station first, StageId before) {
    addRow(first.stage, firstAppearance(run_, first, before), {});
  }

  void addStep(Station from, Station to) {
    const std::vector<Match> matches = effectOfStep(run_, from, to);
    if (!matches.empty()) addRow(to.stage, matches[0], {matches.begin() + 1, matches.end()});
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
    for (const Match& other : others) {
      if (!other.helps) row.others.push_back(nodeInfo(stage, other.node));
    }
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

// All that the node becomes is carried along, and the rows show the first of it that still lives.
void writeFutureInTree(OpenRun& run, Station start, HistoryWriter& writer) {
  TreeWalk walk(run, start.stage, {start.node}, Direction::Forward);
  Station last = start;
  while (walk.advance() && !walk.walkers().empty()) {
    const TreeWalk::Walker& leader = walk.walkers().front();
    if (leader.stage != walk.stage()) continue;
    const Station from = {leader.lastStage, leader.lastNode};
    if (leader.match.relation == Relation::Gone) return writer.addStep(from, {leader.stage, kNone});
    last = {leader.stage, leader.match.node};
    writer.addStep(from, last);
  }
  writer.addEnd(last);
}

}  // namespace

std::vector<HistoryRow> query::history(Request& request, const PlaceArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  const Station start = stationAt(run, arguments.at);
  if (start.node == kNone) return {};

  const OpenStage asked = run.open(start.stage);
  parallelFor(2, request.task, [&](size_t job) {
    if (job == 0) run.prepareAhead(start.stage, {Direction::Backward, Direction::Forward});
    if (job == 1) asked.provenance();
  });
  std::vector<Station> stations = {start};
  const StageId before = extend(run, stations, Direction::Backward);
  std::reverse(stations.begin(), stations.end());
  const bool isTree = run.folder().isTree(start.stage);
  const StageId after = isTree ? kNone : extend(run, stations, Direction::Forward);

  HistoryWriter writer(run);
  writer.addStart(stations.front(), before);
  for (size_t at = 1; at < stations.size(); ++at) writer.addStep(stations[at - 1], stations[at]);
  if (isTree) {
    writeFutureInTree(run, start, writer);
  } else if (after == kNone) {
    writer.addEnd(stations.back());
  } else {
    writer.addStep(stations.back(), {after, kNone});
  }
  std::vector<HistoryRow> rows = std::move(writer).take();
  // Further back, a node of a shared function has the lines of all its callers. The history is of this one's.
  addOrigin(rows.front(), asked, start.node);
  return rows;
}

Listing<MatchInfo> query::nextChange(Request& request, const PlaceArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  for (Station here = stationAt(run, arguments.at); here.node != kNone;) {
    const Station next = stationAfter(run, here, Direction::Forward);
    if (next.stage == kNone) break;
    const std::vector<Match> matches = effectOfStep(run, here, next);
    if (!matches.empty()) return matchesInStage(run, next.stage, matches);
    here = next;
  }
  return {};
}

Listing<MatchInfo> query::previousChange(Request& request, const PlaceArguments& arguments) {
  OpenRun run(request, arguments.at.path);
  const Station start = stationAt(run, arguments.at);
  if (start.node == kNone) return {};
  for (Station here = stationAfter(run, start, Direction::Backward); here.node != kNone;) {
    const Station before = stationAfter(run, here, Direction::Backward);
    const std::vector<Match> matches = before.node == kNone
                                           ? std::vector{firstAppearance(run, here, before.stage)}
                                           : effectOfStep(run, before, here);
    if (!matches.empty()) return matchesInStage(run, here.stage, matches);
    here = before;
  }
  return {};
}

}  // namespace irnav
