#include "readers/mindspore/node_index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace irnav::mindspore {

uint32_t& NodeIndex::slotOf(Hash key) {
  const size_t mask = slots_.size() - 1;
  size_t slot = key & mask;
  while (slots_[slot] != kNone && entries_[slots_[slot]].key != key) slot = (slot + 1) & mask;
  return slots_[slot];
}

uint32_t NodeIndex::find(Hash key) {
  if (entries_.size() * 2 >= slots_.size()) {
    slots_.assign(std::bit_ceil(entries_.size() * 4 + 16), kNone);
    indexed_ = 0;
  }
  for (; indexed_ < entries_.size(); ++indexed_) {
    entries_[indexed_].previous = std::exchange(slotOf(entries_[indexed_].key), indexed_);
  }
  return slotOf(key);
}

NodeId NodeIndex::last(Hash key) {
  const uint32_t entry = find(key);
  return entry == kNone ? kNone : entries_[entry].node;
}

bool NodeIndex::hasSeveral(Hash key) {
  const uint32_t entry = find(key);
  return entry != kNone && entries_[entry].previous != kNone;
}

std::vector<NodeId> NodeIndex::all(Hash key) {
  std::vector<NodeId> nodes;
  for (uint32_t entry = find(key); entry != kNone; entry = entries_[entry].previous) {
    nodes.push_back(entries_[entry].node);
  }
  std::ranges::reverse(nodes);
  return nodes;
}

}  // namespace irnav::mindspore
