#include "support/read_buffer.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace irnav {

std::string_view ReadBuffer::refill(const Source& source, uint64_t offset, size_t length, size_t kept) {
  const auto linesFor = [](size_t bytes) { return (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine); };
  length = std::min<uint64_t>(length, source.size() - std::min(offset, source.size()));
  const size_t before = linesFor(kept);
  const char* const old = begin_ + size_ - kept;
  decltype(lines_) outgrown;
  if (before + linesFor(length) > capacity_) {
    // The room to spare keeps a line that is longer than many reads from being copied for each.
    capacity_ = 2 * before + linesFor(length + length / 4);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    outgrown = std::exchange(lines_, std::make_unique_for_overwrite<CacheLine[]>(capacity_));
  }
  char* const added = reinterpret_cast<char*>(lines_.get() + before);
  begin_ = added - kept;
  size_ = kept;
  if (kept > 0 && begin_ != old) std::memmove(begin_, old, kept);
  size_ += source.readInto(added, offset, length);
  return text().substr(kept);
}

}  // namespace irnav
