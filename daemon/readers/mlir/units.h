// Finds the modules and functions in a dump without scanning it, by the indentation that every printer keeps.
// That is enough to tell where in the program each dump of a log stands.
#pragma once

#include <string_view>
#include <vector>

#include "model/folder.h"

namespace irnav::mlir {

// The operation that starts on this line, and its symbol.
Unit unitStartingAt(std::string_view line);

class UnitFinder {
 public:
  // It takes the lines of one dump, from its outermost operation on.
  void read(std::string_view line, std::vector<Unit>& units);
  void reset() { open_.clear(); }

 private:
  struct Open {
    uint32_t unit = 0;
    size_t indent = 0;
    bool isFunction = false;
    uint32_t linesSketched = 0;
  };
  void close(std::string_view text, std::vector<Unit>& units);

  std::vector<Open> open_;
};

}  // namespace irnav::mlir
