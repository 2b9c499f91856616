#include <fmt/format.h>

#include <algorithm>

#include "analysis/matching/gradients.h"
#include "service/results.h"
#include "service/stages/match_text.h"
#include "service/stages/stage_methods.h"
#include "service/stages/trail.h"

namespace irnav {
namespace {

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
StageId extend(Pipeline& pipeline, std::vector<Station>& stations, Direction direction) {
  while (true) {
    const auto [stage, node] = stations.back();
    pipeline.prepareAhead(stage, direction);
    const Hop hop{pipeline.next(stage, {node}, direction), direction};
    if (hop.to == kNone) return kNone;
    const NodeId next = ownCounterpart(pipeline.pair(stage, hop), node, direction);
    if (next == kNone) return hop.to;
    stations.push_back({hop.to, next});
  }
}

class HistoryWriter {
 public:
  explicit HistoryWriter(Pipeline& pipeline) : pipeline_(pipeline), folder_(pipeline.folder()) {}

  void addStart(Station first, StageId before) {
    Match match{.node = first.node, .relation = Relation::New, .reason = "in the first stage"};
    if (before != kNone) {
      const size_t alike =
          pipeline_.pair(before, first.stage).lookAlikes(first.node, Direction::Backward).size();
      match.reason = "not in " + folder_.stages[before].name;
      if (alike > 0)
        match.details = {fmt::format("not sure: {} has {} like it", folder_.stages[before].name, alike)};
    }
    addRow(first.stage, match, {});
  }

  // A row, if the step does anything to the node. Without `to.node`, it is the step in which the node is
  // lost.
  void addStep(Station from, Station to) {
    const StagePair stages = pipeline_.pair(from.stage, to.stage);
    if (stages.isIdentical()) return;
    std::vector<Match> matches =
        crossOnce(stages, from.node, Direction::Forward, folder_.stages[to.stage].name);
    if (matches.empty()) return;
    const auto own = to.node == kNone ? matches.begin() : std::ranges::find(matches, to.node, &Match::node);
    if (own == matches.end() || own->relation == Relation::Same) return;
    Match match = *own;
    if (match.relation == Relation::Gone) match.goneIn = to.stage;
    matches.erase(own);
    addRow(to.stage, match, matches);
  }

  void addEnd(Station last) {
    if (lastStage_ != last.stage)
      addRow(last.stage, {.node = last.node, .reason = "still in the last stage"}, {});
  }

  Value take() && { return std::move(rows_); }

 private:
  void addRow(StageId id, const Match& match, const std::vector<Match>& others) {
    const OpenStage stage = pipeline_.open(id);
    Value row = matchValue(folder_, id, stage, match);
    Value copies;
    for (const Match& other : others) copies.push(nodeValue(stage, other.node));
    if (!others.empty()) row.set("others", std::move(copies));
    const auto attach = [&](std::string_view key, const std::vector<GradientLink>& links) {
      Value list;
      for (const GradientLink& link : links) {
        Value node = nodeValue(stage, link.node);
        if (!link.sure) node.set("candidate", true);
        list.push(std::move(node));
      }
      if (!links.empty()) row.set(key, std::move(list));
    };
    if (match.relation != Relation::Gone) {
      attach("gradients", gradientNodesOf(stage.program(), match.node, pipeline_.request().task));
      attach("forward", forwardNodesOf(stage.program(), match.node, pipeline_.request().task));
    }
    rows_.push(std::move(row));
    lastStage_ = id;
  }

  Pipeline& pipeline_;
  const Folder& folder_;
  Value rows_ = Value::list();
  StageId lastStage_ = kNone;
};

Value history(Request& request) {
  Pipeline pipeline(request, request.path());
  const Folder& folder = pipeline.folder();
  const Cursor cursor = request.cursor();
  const std::vector<NodeId> nodes = nodesToFollow(request, cursor);
  Station start{pipeline.findStart(cursor.stage), nodes.empty() ? kNone : nodes[0]};
  if (start.stage == kNone || start.node == kNone) return Value::list();
  if (nodes.size() > 1)
    request.warnings.emplace_back("the reference is ambiguous; this is the first candidate");
  pipeline.keep(start.stage, cursor.stage);
  if (const StageId shown = folder.stages[start.stage].viewOf; shown != kNone) {
    start = {shown, ownCounterpart(pipeline.pair(shown, start.stage), start.node, Direction::Backward)};
    if (start.node == kNone) return Value::list();
  }

  std::vector<Station> stations = {start};
  const StageId before = extend(pipeline, stations, Direction::Backward);
  std::reverse(stations.begin(), stations.end());
  const StageId after = extend(pipeline, stations, Direction::Forward);

  HistoryWriter writer(pipeline);
  writer.addStart(stations.front(), before);
  for (size_t at = 1; at < stations.size(); ++at) writer.addStep(stations[at - 1], stations[at]);
  if (after == kNone) {
    writer.addEnd(stations.back());
  } else {
    writer.addStep(stations.back(), {after, kNone});
  }
  return std::move(writer).take();
}

}  // namespace

Method historyMethod() {
  return {.name = "history",
          .summary = "Where a node first appears, each stage that changes it, and where it ends",
          .arguments = {kPosition},
          .result = "[match]; `others` lists further copies, `gradients` and `forward` the linked nodes",
          .run = history,
          .render = renderHistory};
}

}  // namespace irnav
