#include "analysis/matching/hand_over.h"

#include <algorithm>

#include "analysis/matching/placement.h"

namespace irnav {

HandOver::HandOver(const Program& whole, std::span<const Program> segments, const Task& task)
    : shares_(placeSegments(whole, segments, task)), held_(whole.dump.nodeCount()) {
  for (const Share& share : shares_) {
    for (const NodeId node : share.held) held_[node] = true;
  }
}

bool HandOver::isElsewhere(const Share& share, const Dump& whole, NodeId node) const {
  if (!whole.node(node).isOperation() || std::ranges::binary_search(share.held, node)) return false;
  return held_[node] || (share.home != kNone && whole.node(node).graph != share.home);
}

bool HandOver::mayHold(size_t segment, const Dump& whole, NodeId node) const {
  const Share& share = shares_[segment];
  return !isElsewhere(share, whole, node) || std::ranges::any_of(share.doubts, [&](const auto& doubt) {
    return std::ranges::binary_search(doubt.second, node);
  });
}

void HandOver::confine(size_t segment, const Dump& whole, std::vector<Features>& features) const {
  for (NodeId node = 0; node < features.size(); ++node) {
    if (isElsewhere(shares_[segment], whole, node))
      features[node] = {.op = mix(4, node), .role = features[node].role, .elsewhere = true};
  }
}

void HandOver::addPairs(size_t segment, const Dump& whole, const Dump& part, std::vector<Link>& links) const {
  std::vector<bool> hasSuccessor(whole.nodeCount());
  std::vector<bool> hasOrigin(part.nodeCount());
  for (const Link& link : links) {
    if (link.kind != Link::Kind::StandIn) hasSuccessor[link.from] = hasOrigin[link.to] = true;
  }
  for (const auto& [origin, node] : shares_[segment].pairs) {
    if (hasSuccessor[origin] || hasOrigin[node]) continue;
    hasSuccessor[origin] = true;
    links.push_back({origin, node, Link::Kind::Pair, Rule::PlacedInSegment});
  }
}

void HandOver::addDoubts(size_t segment, const Dump& whole, const Dump& part,
                         std::vector<Link>& links) const {
  const Share& share = shares_[segment];
  if (share.doubts.empty()) return;
  const auto onlyServesGuesses = [&](NodeId node) {
    return !part.uses(node).empty() && std::ranges::all_of(part.uses(node), [&](ReferenceId use) {
      const NodeId user = part.owner(part.references()[use]);
      return share.doubts.contains(user) || part.role(user) == Role::Effect ||
             part.role(user) == Role::MakeTuple;
    }) && std::ranges::any_of(part.uses(node), [&](ReferenceId use) {
      return share.doubts.contains(part.owner(part.references()[use]));
    });
  };
  std::vector<NodeId> guesses(part.nodeCount(), kNone);
  for (Link& link : links) {
    if (link.kind == Link::Kind::StandIn || link.evidence == Evidence::Name) continue;
    const bool isGuess = share.doubts.contains(link.to) ||
                         (share.homeIsGuessed && whole.node(link.from).graph == share.home) ||
                         (!held_[link.from] && onlyServesGuesses(link.to));
    if (!isGuess) continue;
    link = {link.from, link.to, link.kind, Rule::GuessedSegment, false};
    guesses[link.to] = link.from;
  }
  for (const auto& [node, origins] : share.doubts) {
    for (const NodeId origin : origins) {
      if (origin != guesses[node])
        links.push_back({origin, node, Link::Kind::Merge, Rule::GuessedSegment, false});
    }
  }
}

size_t HandOver::memoryBytes() const {
  size_t nodes = 0;
  for (const Share& share : shares_) {
    nodes += share.held.capacity();
    for (const auto& [node, origins] : share.doubts) nodes += origins.capacity();
  }
  return sizeof(HandOver) + shares_.capacity() * sizeof(Share) + nodes * sizeof(NodeId) + held_.size() / 8;
}

}  // namespace irnav
