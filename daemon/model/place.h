#pragma once

#include <cstdint>
#include <string>

namespace irnav {

// A file or a folder, a line of a file, or a byte of that line. Both numbers count from 1, and are 0 when
// they are not given.
struct Place {
  std::string path;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const Place&) const = default;
  Place withoutColumn() const { return {path, line}; }
};

}  // namespace irnav
