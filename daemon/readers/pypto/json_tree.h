// JSON in which every value knows its place. It is streamed through nlohmann's event parser, which says where
// an error is and has handed over everything before it, so a file that was cut short is still worth reading.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/dump.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::pypto {

struct Spot {
  uint32_t offset = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;  // a string's spot is inside its quotes
};

struct Json {
  enum class Kind : uint8_t { Missing, Literal, String, List, Object };
  Kind kind = Kind::Missing;
  std::string key;   // in its object
  std::string text;  // numbers stay text, since 64 bits do not fit a double
  std::vector<Json> items;
  Spot spot;
  uint32_t end = 0;  // of a list or object
  uint32_t lastLine = 0;

  const Json& operator[](std::string_view wanted) const;  // Missing when absent
  std::optional<int64_t> integer() const;
  std::string compact() const;  // on one line, for people
};

// Sees each list or object when it is complete; `around` holds those it is in, outermost first. Returning
// true takes it out of the tree, which keeps memory flat however long the file is.
using JsonConsumer = std::function<bool(std::span<const Json> around, Json& value)>;

// After an error, whatever was open is closed and handed over. A consumer can tell by `end == 0`.
Json readJson(const Source& text, const Task& task, const JsonConsumer& consumer,
              std::vector<Problem>& problems);

}  // namespace irnav::pypto
