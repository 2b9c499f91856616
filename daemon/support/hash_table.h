// A table from hashes to small items, in one array. Reading and matching look something up for every node,
// and std::unordered_map would allocate for each and miss the cache twice.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "support/hash.h"

namespace irnav {

// Adding moves the items, so a reference lasts only until then.
template <typename Item>
class HashTable {
 public:
  explicit HashTable(size_t expected = 0) : slots_(std::bit_ceil(std::max<size_t>(2 * expected, 8))) {}

  size_t size() const { return size_; }
  size_t memoryBytes() const { return slots_.size() * sizeof(Slot); }

  // Gives the item under that key, and whether it is the one that was just added.
  std::pair<Item&, bool> tryAdd(Hash key, Item item = {}) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[placeOf(key)];
    if (slot.isUsed()) return {slot.item, false};
    slot = {stored(key), std::move(item)};
    ++size_;
    return {slot.item, true};
  }

  const Item* find(Hash key) const {
    const Slot& slot = slots_[placeOf(key)];
    return slot.isUsed() ? &slot.item : nullptr;
  }

 private:
  struct Slot {
    Hash key = 0;
    Item item = {};

    bool isUsed() const { return key != 0; }
  };

  // 0 marks a free slot, so that key is stored as another.
  static Hash stored(Hash key) { return key == 0 ? 0xD6E8FEB86659FD93ULL : key; }

  size_t placeOf(Hash key) const {
    const size_t mask = slots_.size() - 1;
    key = stored(key);
    size_t place = key & mask;
    while (slots_[place].isUsed() && slots_[place].key != key) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.isUsed()) slots_[placeOf(slot.key)] = std::move(slot);
    }
  }

  std::vector<Slot> slots_;
  size_t size_ = 0;
};

}  // namespace irnav
