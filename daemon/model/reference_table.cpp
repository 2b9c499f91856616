#include "model/reference_table.h"

#include <algorithm>

#include "support/memory.h"

namespace irnav {
namespace {

uint64_t positionOf(const NameSpan& span) { return (uint64_t{span.line} << 32) | span.column; }

}  // namespace

void ReferenceTable::indexPositions() {
  blockStarts_.resize((rows_.size() + kBlock - 1) / kBlock);
  uint64_t earliest = UINT64_MAX;
  for (ReferenceId id = size(); id-- > 0;) {
    if (const NameSpan span = spanOf(rows_[id]); span.length > 0) {
      if (positionOf(span) > earliest) strays_.push_back(id);
      earliest = std::min(earliest, positionOf(span));
    }
    blockStarts_[id / kBlock] = earliest;
  }
  std::ranges::sort(strays_, {}, [&](ReferenceId id) { return positionOf(spanOf(rows_[id])); });
  shrinkIfSmall(rows_);
  shrinkIfSmall(far_);
  shrinkIfSmall(strays_);
}

const Reference* ReferenceTable::at(uint32_t line, uint32_t column) const {
  const uint64_t position = positionOf({line, column});
  const auto covers = [&](const Reference& reference) {
    const NameSpan span = spanOf(reference);
    return span.line == line && column >= span.column && column - span.column < span.length;
  };
  if (const size_t after = std::ranges::upper_bound(blockStarts_, position) - blockStarts_.begin();
      after > 0) {
    for (size_t id = std::min(after * kBlock, rows_.size()); id-- > (after - 1) * kBlock;) {
      if (covers(rows_[id])) return &rows_[id];
    }
  }
  const auto after = std::ranges::upper_bound(strays_, position, {},
                                              [&](ReferenceId id) { return positionOf(spanOf(rows_[id])); });
  return after != strays_.begin() && covers(rows_[*std::prev(after)]) ? &rows_[*std::prev(after)] : nullptr;
}

size_t ReferenceTable::memoryBytes() const {
  return rows_.size() * sizeof(Reference) + far_.size() * sizeof(NameSpan) +
         blockStarts_.size() * sizeof(uint64_t) + strays_.size() * sizeof(ReferenceId);
}

}  // namespace irnav
