#include "service/stages/trail.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "service/gaps.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostCandidates = 50;
constexpr std::string_view kSurvivorIs = "; this is ";

std::string_view describe(Survivor::Kind kind) {
  constexpr std::array kPhrases = {"its forward node", "its operand",          "its user",
                                   "one of its nodes", "its nearest survivor", "the graph around it"};
  return kPhrases[static_cast<size_t>(kind)];
}

Relation relationOf(const Link& link, Changes what, size_t linkCount, Direction direction) {
  if (!link.sure) return Relation::Candidate;
  if (link.kind == Link::Kind::StandIn || what.has(Change::Operator)) return Relation::Replaced;
  if (linkCount > 1) return direction == Direction::Forward ? Relation::Split : Relation::Merged;
  if (direction == Direction::Forward && link.kind == Link::Kind::Merge) return Relation::Merged;
  return what.empty() ? Relation::Same : Relation::Changed;
}

// `step` after `before`.
Match continued(const Match& before, Match step) {
  if (before.relation == Relation::Gone) {
    Match survivor = before;
    survivor.node = step.node;
    // What stands in for an operand, or lies near a lost one, is no operand.
    if (step.relation >= Relation::Replaced) {
      survivor.reason.resize(survivor.reason.rfind(kSurvivorIs));
      survivor.reason.append(kSurvivorIs).append(describe(Survivor::Kind::Neighbour));
    }
    return survivor;
  }
  if (step.relation == Relation::Gone) return step;
  step.relation = std::max(before.relation, step.relation);
  step.evidence = std::max(before.evidence, step.evidence);
  if (step.reason.empty()) step.reason = before.reason;
  if (!before.what.empty()) step.details = step.what.empty() ? before.details : std::vector<std::string>();
  step.what.add(before.what);
  return step;
}

}  // namespace

std::string_view nameOf(Relation relation) {
  constexpr std::array kNames = {"same",     "changed",   "merged", "split",
                                 "replaced", "candidate", "new",    "gone"};
  return kNames[static_cast<size_t>(relation)];
}

std::vector<Match> crossOnce(const StagePair& stages, NodeId node, Direction direction,
                             std::string_view later) {
  std::vector<Match> matches;
  const std::vector<Link> links = stages.matching().links(node, direction);
  for (const Link& link : links) {
    const Changes what = link.kind == Link::Kind::StandIn ? Changes() : stages.changes(link);
    matches.push_back({.node = link.end(direction),
                       .relation = relationOf(link, what, links.size(), direction),
                       .evidence = link.evidence,
                       .what = what,
                       .details = what.empty() ? std::vector<std::string>() : stages.details(link)});
  }
  if (!matches.empty()) return matches;

  const std::vector<NodeId> alike = stages.lookAlikes(node, direction);
  const std::string reason = alike.size() == 1 ? "looks alike, but nothing else connects them"
                                               : fmt::format("one of {} look-alikes", alike.size());
  for (const NodeId other : std::span(alike).first(std::min(alike.size(), kMostCandidates))) {
    matches.push_back({.node = other, .relation = Relation::Candidate, .reason = reason});
  }
  if (!matches.empty()) return matches;

  const Survivor survivor = stages.nearestSurvivor(node, direction);
  if (survivor.node == kNone) return {};
  std::string fate =
      fmt::format("{} in {}", direction == Direction::Forward ? "gone" : "first appears", later);
  if (isCutShort(stages.end(direction).dump())) fate = "not in what there is of a stage that was cut short";
  return {{.node = survivor.node,
           .relation = Relation::Gone,
           .reason = fmt::format("{}{}{}", fate, kSurvivorIs, describe(survivor.kind))}};
}

Value stageValue(const Stage& stage) {
  return Value::map({{"path", stage.path}, {"line", stage.line}, {"name", stage.name}});
}

Value matchValue(const Folder& folder, StageId id, const OpenStage& stage, const Match& match) {
  Value value = nodeValue(stage, match.node);
  value.set("relation", nameOf(match.relation));
  value.set("evidence", match.reason.empty() ? describe(match.evidence) : match.reason);
  value.set("stage", folder.stages[id].name).set("stage_line", stage.firstLine());
  if (!match.what.empty()) {
    const std::vector<std::string_view> names = match.what.names();
    value.set("what", Value::List(names.begin(), names.end()));
  }
  if (!match.details.empty()) value.set("details", Value::List(match.details.begin(), match.details.end()));
  if (match.goneIn != kNone) value.set("gone_in", stageValue(folder.stages[match.goneIn]));
  return value;
}

std::vector<NodeId> nodesToFollow(const Request& request, const Cursor& cursor) {
  if (!cursor.nodes.empty()) return cursor.nodes;
  if (cursor.statement != kNone) return {cursor.statement};
  const Dump& dump = cursor.stage.dump();
  const int64_t line = request["line"].integer() - cursor.stage.firstLine() + 1;
  if (std::cmp_greater(line, dump.lineCount()) || dump.nodeCount() == 0) return {};
  const NodeId below = dump.firstNodeNot([&](const Node& node) { return std::cmp_less(node.line, line); });
  const GraphId graph = dump.node(std::min(below, dump.nodeCount() - 1)).graph;
  if (graph != kNone && dump.graph(graph).header != kNone) return {dump.graph(graph).header};
  return {};
}

Trail::Trail(Pipeline& pipeline, StageId stage, const std::vector<NodeId>& nodes)
    : pipeline_(&pipeline), stage_(stage) {
  for (const NodeId node : nodes) matches_.push_back({.node = node});
  if (nodes.size() == 1) return;
  for (Match& match : matches_) {
    match.relation = Relation::Candidate;
    match.reason = "the reference may mean any of " + counted(nodes.size(), "node");
  }
}

std::vector<NodeId> Trail::nodes() const {
  std::vector<NodeId> nodes;
  nodes.reserve(matches_.size());
  for (const Match& match : matches_) nodes.push_back(match.node);
  return nodes;
}

void Trail::advance(Hop hop) {
  const StagePair stages = pipeline_->pair(stage_, hop);
  const StageId later = hop.direction == Direction::Forward ? hop.to : stage_;
  stage_ = hop.to;
  if (stages.isIdentical()) return;

  // Where some copies live on, the loss of the others is not worth a search for survivors.
  const auto isLinked = [&](const Match& match) {
    return stages.matching().hasLinks(match.node, hop.direction);
  };
  if (std::ranges::any_of(matches_, isLinked)) {
    std::erase_if(matches_, [&](const Match& match) { return !isLinked(match); });
  } else if (matches_.size() > 1) {
    matches_.resize(1);
  }
  std::vector<Match> after;
  std::unordered_set<NodeId> reached;
  for (const Match& before : matches_) {
    for (Match& step :
         crossOnce(stages, before.node, hop.direction, pipeline_->folder().stages[later].name)) {
      if (step.relation == Relation::Gone) step.goneIn = hop.to;
      if (reached.insert(step.node).second) after.push_back(continued(before, std::move(step)));
    }
  }
  matches_ = std::move(after);
  if (isGone()) matches_.resize(1);
}

void Trail::forgetChanges() {
  for (Match& match : matches_) {
    if (match.relation < Relation::Candidate) match = {.node = match.node, .evidence = match.evidence};
  }
}

Value Trail::toValue() const {
  const OpenStage stage = pipeline_->open(stage_);
  Value list = Value::list();
  for (const Match& match : matches_) list.push(matchValue(pipeline_->folder(), stage_, stage, match));
  return pipeline_->request().capped(std::move(list));
}

}  // namespace irnav
