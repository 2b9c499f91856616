// Holds one piece of a source at a time. The kernel copies a fifth faster to an address that starts a cache
// line, and vector loads are faster from there too, so each read is placed at one.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "support/source.h"

namespace irnav {

class ReadBuffer {
 public:
  std::string_view text() const { return {begin_, size_}; }

  // Keeps the last `kept` bytes of text(), and appends up to `length` from `offset`. Returns what it
  // appended.
  std::string_view refill(const Source& source, uint64_t offset, size_t length, size_t kept = 0);

 private:
  struct alignas(64) CacheLine {
    std::array<char, 64> bytes;
  };

  std::unique_ptr<CacheLine[]> lines_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it
  size_t capacity_ = 0;
  char* begin_ = nullptr;
  size_t size_ = 0;
};

}  // namespace irnav
