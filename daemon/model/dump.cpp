#include "model/dump.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace irnav {
namespace {

// Lists of numbers, stored end to end.
class Buckets {
 public:
  // `enumerate(add)` must call add(bucket, item) for the same pairs each time.
  template <typename Enumerate>
  void fill(size_t count, const Enumerate& enumerate) {
    starts_.assign(count + 2, 0);
    enumerate([&](size_t bucket, uint32_t /*item*/) { ++starts_[bucket + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    enumerate([&](size_t bucket, uint32_t item) { items_[starts_[bucket + 1]++] = item; });
  }

  std::span<const uint32_t> operator[](size_t bucket) const {
    return std::span(items_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> items_;
};

}  // namespace

struct Dump::Links {
  std::once_flag usesBuilt;
  Buckets uses;
  std::once_flag membersBuilt;
  Buckets members;  // two for each graph: parameters, then body
};

Dump::Dump() : links_(std::make_unique<Links>()) {}
Dump::Dump(Dump&& other) noexcept = default;
Dump& Dump::operator=(Dump&& other) noexcept = default;
Dump::~Dump() = default;

std::span<const ReferenceId> Dump::uses(NodeId id) const {
  std::call_once(links_->usesBuilt, [&] {
    links_->uses.fill(nodes_.size(), [&](const auto& add) {
      for (ReferenceId use = 0; use < references_.size(); ++use) {
        for (const NodeId target : targets(references()[use])) add(target, use);
      }
    });
  });
  return links_->uses[id];
}

std::vector<ReferenceId> Dump::findUses(std::span<const NodeId> nodes) const {
  if (nodes.empty()) return {};
  std::vector<NodeId> wanted(nodes.begin(), nodes.end());
  std::ranges::sort(wanted);
  const NodeId lowest = wanted.front();
  const uint32_t spread = wanted.back() - lowest;
  const auto isWanted = [&](NodeId node) { return std::ranges::binary_search(wanted, node); };
  std::vector<ReferenceId> found;
  for (size_t block = 0; block < reachOfBlocks_.size(); ++block) {
    if (wanted.back() < reachOfBlocks_[block].first || lowest > reachOfBlocks_[block].second) continue;
    const size_t end = std::min((block + 1) * kReferencesInBlock, references().size());
    for (auto id = static_cast<ReferenceId>(block * kReferencesInBlock); id < end; ++id) {
      const uint32_t link = references()[id].link;
      if (link - lowest > spread && (link & kSeveral) == 0) continue;
      if (std::ranges::any_of(targets(references()[id]), isWanted)) found.push_back(id);
    }
  }
  return found;
}

std::span<const NodeId> Dump::members(size_t bucket) const {
  std::call_once(links_->membersBuilt, [&] {
    links_->members.fill(graphs_.size() * 2, [&](const auto& add) {
      for (NodeId id = 0; id < nodes_.size(); ++id) {
        const Node node = nodes_[id];
        if (node.graph == kNone || node.role == Role::Graph) continue;
        add(size_t{node.graph} * 2 + (node.role == Role::Parameter ? 0 : 1), id);
      }
    });
  });
  return links_->members[bucket];
}

std::span<const NodeId> Dump::parameters(GraphId id) const { return members(size_t{id} * 2); }
std::span<const NodeId> Dump::body(GraphId id) const { return members(size_t{id} * 2 + 1); }

NodeId Dump::owner(const Reference& reference) const {
  return nodes_.ownerOf(static_cast<ReferenceId>(&reference - references().data()), nodeCount());
}

std::span<const NodeId> Dump::targets(const Reference& reference) const {
  if (reference.link == kNone) return {};
  if ((reference.link & kSeveral) == 0) return {&reference.link, 1};
  const size_t at = reference.link & ~kSeveral;
  return std::span(candidates_).subspan(at + 1, candidates_[at]);
}

NodeId Dump::operand(NodeId id, uint32_t slot) const {
  const auto all = references(id);
  // Without constants in between, the operand stands at or just after its slot; that keeps wide nodes linear.
  for (size_t guess = slot; guess < all.size() && guess <= size_t{slot} + 1; ++guess) {
    const bool first = guess == 0 || all[guess - 1].use != Use::Operand || all[guess - 1].slot != slot;
    if (first && all[guess].use == Use::Operand && all[guess].slot == slot) return target(all[guess]);
  }
  for (const Reference& reference : all) {
    if (reference.use == Use::Operand && reference.slot == slot) return target(reference);
  }
  return kNone;
}

NodeId Dump::callee(NodeId id) const {
  for (const Reference& reference : references(id)) {
    if (reference.use == Use::Callee) return target(reference);
  }
  return kNone;
}

NodeId Dump::firstNodeFrom(uint32_t line) const {
  return firstNodeNot([&](const Node& each) { return each.line < line; });
}

NodeId Dump::nodeAtLine(uint32_t line) const {
  const NodeId after = firstNodeFrom(line);
  if (after < nodeCount() && node(after).firstLine() <= line) return after;
  if (after == 0) return kNone;
  for (NodeId id = firstNodeFrom(node(after - 1).line); id < after; ++id) {
    if (node(id).lastLine >= line) return role(id) == Role::Result ? operand(id, 0) : id;
  }
  return kNone;
}

NodeId Dump::nameAt(uint32_t line, uint32_t column) const {
  const NodeId after = firstNodeNot(
      [&](const Node& each) { return each.line < line || (each.line == line && each.column <= column); });
  if (after == 0) return kNone;
  const NodeId id = after - 1;
  const size_t length = (name(id).empty() ? op(id) : name(id)).text().size();
  return node(id).line == line && column < node(id).column + length ? id : kNone;
}

NodeId originalOf(const Reprints& reprints, NodeId id) {
  const auto at = std::ranges::lower_bound(reprints, std::pair<NodeId, NodeId>(id, 0));
  return at != reprints.end() && at->first == id ? at->second : id;
}

std::vector<Atom> Dump::fusedOperators(NodeId id) const {
  std::vector<Atom> parts;
  const AtomId op = nodes_[id].op;
  for (auto at = std::ranges::lower_bound(fusedOperators_, std::pair<AtomId, AtomId>(op, 0));
       at != fusedOperators_.end() && at->first == op; ++at)
    parts.push_back(atoms_.at(at->second));
  return parts;
}

size_t Dump::memoryBytes() const {
  const size_t linkBytes =
      (size_t{nodes_.size()} * 2 + references_.size()) * sizeof(uint32_t);  // built or not
  return sizeof(Dump) + nodes_.memoryBytes() + graphs_.size() * sizeof(Graph) + references_.memoryBytes() +
         (candidates_.size() + 2 * reachOfBlocks_.size()) * sizeof(NodeId) +
         problems_.size() * 2 * sizeof(Problem) + atoms_.memoryBytes() + linkBytes;
}

}  // namespace irnav
