#include "analysis/following/trail.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "model/gaps.h"

namespace irnav {
namespace {

constexpr size_t kMostCandidates = 50;

Relation relationOf(const Link& link, Changes what, size_t linkCount, Direction direction) {
  if (!link.sure) return Relation::Candidate;
  if (link.kind >= Link::Kind::StandIn || what.has(Change::Operator)) return Relation::Replaced;
  if (linkCount > 1) return direction == Direction::Forward ? Relation::Split : Relation::Merged;
  if (direction == Direction::Forward && link.kind == Link::Kind::Merge) return Relation::Merged;
  return what.empty() ? Relation::Same : Relation::Changed;
}

}  // namespace

Match continued(const Match& before, Match step) {
  if (before.relation == Relation::Gone) {
    Match survivor = before;
    survivor.node = step.node;
    // What stands in for an operand, or lies near a lost one, is no operand.
    if (step.relation >= Relation::Replaced) survivor.reason.survivor = Survivor::Kind::Neighbour;
    return survivor;
  }
  if (step.relation == Relation::Gone) return step;
  step.relation = std::max(before.relation, step.relation);
  step.evidence = std::max(before.evidence, step.evidence);
  if (step.reason.kind == Reason::Kind::None) step.reason = before.reason;
  if (!before.what.empty()) step.details = step.what.empty() ? before.details : std::vector<Difference>();
  step.what.add(before.what);
  step.helps = step.helps || before.helps;
  return step;
}

std::vector<Match> crossOnce(const Crossing& crossing, NodeId node, std::string_view later,
                             const Task& task) {
  const auto& [here, there, matching, direction] = crossing;
  const bool forward = direction == Direction::Forward;
  const Comparison stages = {forward ? here : there, forward ? there : here, matching};
  std::vector<Match> matches;
  const std::vector<Link> links = matching.links(node, direction);
  for (const Link& link : links) {
    const bool isComparable = link.kind < Link::Kind::StandIn && &here.dump != &there.dump;
    const Changes what = isComparable ? changesBetween(stages, link.from, link.to) : Changes();
    matches.push_back({.node = link.end(direction),
                       .relation = relationOf(link, what, links.size(), direction),
                       .evidence = link.evidence,
                       .what = what,
                       .helps = forward && link.kind == Link::Kind::Helper});
    if (!what.empty()) matches.back().details = differencesBetween(stages, link.from, link.to);
    // A lowered operation has other operands and attributes as a matter of course.
    if (what.has(Change::Operator) && !here.traits.crafts.empty()) {
      std::erase_if(matches.back().details, [](const Difference& each) {
        return each.kind != Difference::Kind::Operator && each.kind != Difference::Kind::Shape;
      });
    }
  }
  if (!matches.empty()) return matches;

  const std::vector<NodeId> alike = lookAlikes(crossing, node);
  for (const NodeId other : std::span(alike).first(std::min(alike.size(), kMostCandidates))) {
    matches.push_back(
        {.node = other, .relation = Relation::Candidate, .reason = {Reason::Kind::LookAlike, alike.size()}});
  }
  if (!matches.empty()) return matches;

  const Survivor survivor = nearestSurvivor(crossing, node, task);
  if (survivor.node == kNone) return {};
  Reason::Kind fate = forward ? Reason::Kind::GoneIn : Reason::Kind::FirstAppearsIn;
  if (isCutShort(there.dump)) fate = Reason::Kind::CutShort;
  return {{.node = survivor.node,
           .relation = Relation::Gone,
           .reason = {.kind = fate, .stage = std::string(later), .survivor = survivor.kind}}};
}

Trail::Trail(std::span<const NodeId> nodes) {
  for (const NodeId node : nodes) {
    Match& match = matches_.emplace_back(Match{.node = node});
    if (nodes.size() == 1) break;
    match.relation = Relation::Candidate;
    match.reason = {Reason::Kind::AmbiguousReference, nodes.size()};
  }
}

std::vector<NodeId> Trail::nodes() const {
  std::vector<NodeId> nodes(matches_.size());
  std::ranges::transform(matches_, nodes.begin(), &Match::node);
  return nodes;
}

void Trail::advance(const Crossing& crossing, StageId to, std::string_view later, const Task& task) {
  // Where some copies live on, the loss of the others is not worth a search for survivors.
  const auto isLinked = [&](const Match& match) {
    return crossing.matching.hasLinks(match.node, crossing.direction);
  };
  if (std::ranges::any_of(matches_, isLinked)) {
    std::erase_if(matches_, [&](const Match& match) { return !isLinked(match); });
  } else if (matches_.size() > 1) {
    matches_.resize(1);
  }
  std::vector<Match> after;
  std::unordered_set<NodeId> reached;
  for (const Match& before : matches_) {
    for (Match& step : crossOnce(crossing, before.node, later, task)) {
      if (step.relation == Relation::Gone) step.goneIn = to;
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

}  // namespace irnav
