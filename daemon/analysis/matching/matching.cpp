#include "analysis/matching/matching.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

namespace irnav {
namespace {

NodeId startOf(const Link& link, Direction direction) {
  return direction == Direction::Forward ? link.from : link.to;
}

}  // namespace

Matching::Index Matching::indexOf(const std::vector<Link>& links, Direction direction, size_t nodes) {
  const auto leadsThere = [&](const Link& link) {
    return direction == Direction::Forward || link.kind != Link::Kind::StandIn;
  };
  Index index = {{}, std::vector<uint32_t>(nodes + 2)};
  for (const Link& link : links) index.starts[startOf(link, direction) + 2] += leadsThere(link) ? 1 : 0;
  std::partial_sum(index.starts.begin(), index.starts.end(), index.starts.begin());
  index.links.resize(index.starts.back());
  for (const Link& link : links) {
    if (leadsThere(link)) index.links[index.starts[startOf(link, direction) + 1]++] = link;
  }
  const auto key = [&](const Link& link) { return std::pair(link.kind, link.end(direction)); };
  for (size_t node = 0; node < nodes; ++node) {
    if (index.starts[node + 1] - index.starts[node] < 2) continue;
    std::sort(index.links.begin() + index.starts[node], index.links.begin() + index.starts[node + 1],
              [&](const Link& a, const Link& b) { return key(a) < key(b); });
  }
  return index;
}

Matching::Matching(const std::vector<Link>& links, const Dump& from, const Dump& to)
    : byFrom_(indexOf(links, Direction::Forward, from.nodeCount())),
      byTo_(indexOf(links, Direction::Backward, to.nodeCount())),
      fromReprints_(from.reprints()),
      toReprints_(to.reprints()) {}

std::span<const Link> Matching::stored(NodeId node, Direction direction) const {
  node = originalOf(direction == Direction::Forward ? fromReprints_ : toReprints_, node);
  const auto& [links, starts] = direction == Direction::Forward ? byFrom_ : byTo_;
  if (size_t{node} + 2 >= starts.size()) return {};
  return std::span(links).subspan(starts[node], starts[node + 1] - starts[node]);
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
  return sizeof(Matching) + (byFrom_.links.size() + byTo_.links.size()) * sizeof(Link) +
         (byFrom_.starts.size() + byTo_.starts.size()) * sizeof(uint32_t) +
         (fromReprints_.capacity() + toReprints_.capacity()) * sizeof(Reprints::value_type);
}

}  // namespace irnav
