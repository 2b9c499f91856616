#include "analysis/matching/matching.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace irnav {
namespace {

NodeId startOf(const Link& link, Direction direction) {
  return direction == Direction::Forward ? link.from : link.to;
}

void sortFor(Direction direction, std::vector<Link>& links) {
  const auto key = [&](const Link& link) {
    return std::tuple(startOf(link, direction), link.kind, link.end(direction));
  };
  std::sort(links.begin(), links.end(), [&](const Link& a, const Link& b) { return key(a) < key(b); });
}

}  // namespace

Matching::Matching(std::vector<Link> links, const Dump& from, const Dump& to)
    : byFrom_(links), byTo_(std::move(links)), fromReprints_(from.reprints()), toReprints_(to.reprints()) {
  std::erase_if(byTo_, [](const Link& link) { return link.kind == Link::Kind::StandIn; });
  sortFor(Direction::Forward, byFrom_);
  sortFor(Direction::Backward, byTo_);
}

std::span<const Link> Matching::stored(NodeId node, Direction direction) const {
  node = originalOf(direction == Direction::Forward ? fromReprints_ : toReprints_, node);
  const std::vector<Link>& all = direction == Direction::Forward ? byFrom_ : byTo_;
  const auto first = std::partition_point(all.begin(), all.end(),
                                          [&](const Link& l) { return startOf(l, direction) < node; });
  return {first, std::partition_point(first, all.end(),
                                      [&](const Link& l) { return startOf(l, direction) == node; })};
}

std::vector<Link> Matching::links(NodeId node, Direction direction) const {
  if (identity_) return {{.from = node, .to = node, .rule = rule_}};
  const auto found = stored(node, direction);
  return {found.begin(), found.end()};
}

bool Matching::hasLinks(NodeId node, Direction direction) const {
  return identity_ || !stored(node, direction).empty();
}

NodeId Matching::partner(NodeId node, Direction direction) const {
  if (identity_) return node;
  const auto found = stored(node, direction);
  return !found.empty() && found[0].kind == Link::Kind::Pair ? found[0].end(direction) : kNone;
}

bool Matching::areLinked(NodeId from, NodeId to) const {
  if (identity_) return from == to;
  const auto found = stored(from, Direction::Forward);
  to = originalOf(toReprints_, to);
  const auto before = [](const Link& a, const Link& b) {
    return std::tie(a.kind, a.to) < std::tie(b.kind, b.to);
  };
  return std::ranges::any_of(
      std::array{Link::Kind::Pair, Link::Kind::Copy, Link::Kind::Merge}, [&](Link::Kind kind) {
        return std::binary_search(found.begin(), found.end(), Link{from, to, kind}, before);
      });
}

NodeRange Matching::compared(const Dump& dump, Direction direction) const {
  return compared_ ? (*compared_)[direction == Direction::Forward ? 0 : 1] : NodeRange{0, dump.nodeCount()};
}

Hash CommonPart::key() const {
  Hash key = mix(isKnown ? 1 : 0, isPartial ? 1 : 0, roots[0], roots[1]);
  for (const auto& graphs : donors) {
    for (const GraphId graph : graphs) key = mix(key, graph);
    key = mix(key, kNone);
  }
  return key;
}

size_t Matching::memoryBytes() const {
  return sizeof(Matching) + (byFrom_.capacity() + byTo_.capacity()) * sizeof(Link) +
         (fromReprints_.capacity() + toReprints_.capacity()) * sizeof(Reprints::value_type);
}

}  // namespace irnav
