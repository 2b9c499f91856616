// The `# In file …` comments that lead back to Python.
#pragma once

#include <optional>
#include <string_view>

#include "model/traits.h"
#include "support/hash_table.h"

namespace irnav::mindspore {

// `text` is what follows `In file `. A traceback puts the source on the next line, which `quoted` then holds.
std::optional<Frame> parseFrame(std::string_view text, std::optional<std::string_view> quoted = std::nullopt);

// Fills Traits::stacks and Traits::frames. Most of a dump's bytes are the same few comments over and over, so
// each distinct block, and each distinct line, is parsed once.
class StackReader {
 public:
  explicit StackReader(Traits& traits) : traits_(traits) {}

  void read(std::string_view comments, bool hasModernScope, NodeTraits& node);

 private:
  struct Range {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  Range parseBlock(std::string_view comments, bool hasModernScope);
  uint32_t frameOf(std::string_view text);

  Traits& traits_;
  HashTable<Range> blocks_;
  HashTable<uint32_t> lines_;
};

}  // namespace irnav::mindspore
