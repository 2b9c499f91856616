// Nodes by key, several to a key. Flat, and indexed only when first asked: with std::unordered_map the
// resolver's tables took a third of a scan.
#pragma once

#include <span>
#include <vector>

#include "model/dump.h"

namespace irnav::mindspore {

class NodeIndex {
 public:
  struct Entry {
    Hash key;
    NodeId node;
    uint32_t previous;  // the entry before it that has the same key
  };

  void add(Hash key, NodeId node) { entries_.push_back({key, node, kNone}); }
  std::span<const Entry> entries() const { return entries_; }

  // The one added last, or kNone.
  NodeId last(Hash key);
  bool hasSeveral(Hash key);
  std::vector<NodeId> all(Hash key);  // in the order they were added

 private:
  uint32_t find(Hash key);
  uint32_t& slotOf(Hash key);

  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;
  uint32_t indexed_ = 0;
};

}  // namespace irnav::mindspore
