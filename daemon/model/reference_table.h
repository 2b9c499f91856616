// References, grouped by the node that holds them, and found by position too. A usual one takes 12 bytes; the
// place of one that stands very far right or down is kept beside the others.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/node.h"

namespace irnav {

enum class Use : uint8_t {
  Operand,  // a value or graph that the node takes, at `slot`
  Callee,   // what the node calls
  Hint,     // a graph that an indirect callee is known to be; it need not be in the dump
  Mention,  // any other use of a name: a parent graph, a block label, an alias
  Flow,     // implied: a value that control flow hands to a Role::Argument, or out of a node's regions
};

// Where a name is written. A reference that is only implied has no length.
struct NameSpan {
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;
};

struct Reference {
  static constexpr unsigned kSlotBits = 20;

  Use use : 3 = Use::Operand;
  uint32_t slot : kSlotBits = 0;  // counts constants too; references inside one tuple constant share a slot
  uint32_t packedLength : 9 = 0;  // read these two through Dump::spanOf
  uint32_t packedPlace = 0;
  uint32_t link = kNone;  // read it through Dump::targets
};
static_assert(sizeof(Reference) == 12);

class ReferenceTable {
 public:
  std::span<const Reference> all() const { return rows_; }
  std::span<Reference> all() { return rows_; }
  uint32_t size() const { return static_cast<uint32_t>(rows_.size()); }
  void reserve(size_t count) { rows_.reserve(count); }
  size_t memoryBytes() const;

  ReferenceId add(NameSpan where, Use use, size_t slot, NodeId target) {
    const bool isFar =
        where.length >= kFar || (where.column >> kColumnBits | where.line >> (32 - kColumnBits)) != 0;
    // In place: copying a temporary that was just written in pieces stalls the processor.
    Reference& added = rows_.emplace_back();
    added.use = use;
    added.slot = std::min<size_t>(slot, (size_t{1} << Reference::kSlotBits) - 1);
    added.packedLength = isFar ? kFar : where.length;
    added.packedPlace = isFar ? static_cast<uint32_t>(far_.size()) : where.line << kColumnBits | where.column;
    added.link = target;
    if (isFar) far_.push_back(where);
    return size() - 1;
  }

  NameSpan spanOf(const Reference& reference) const {
    if (reference.packedLength == kFar) return far_[reference.packedPlace];
    return {reference.packedPlace >> kColumnBits, reference.packedPlace & ((1U << kColumnBits) - 1),
            reference.packedLength};
  }

  // Once they are in their final order. Before that, at() finds nothing.
  void indexPositions();
  const Reference* at(uint32_t line, uint32_t column) const;

 private:
  static constexpr unsigned kColumnBits = 11;
  static constexpr uint32_t kFar = 511;  // as a length: packedPlace is an index into far_
  static constexpr size_t kBlock = 32;

  std::vector<Reference> rows_;
  std::vector<NameSpan> far_;
  // Nearly all rows are in text order. For each block, the earliest position in it or after it.
  std::vector<uint64_t> blockStarts_;
  std::vector<ReferenceId> strays_;  // those that stand after a later row, in text order
};

}  // namespace irnav
