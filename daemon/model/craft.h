// What an operation is for, as far as its name tells. A lowering changes the name, but mostly not this.
#pragma once

#include <cstdint>

#include "support/hash.h"

namespace irnav {

struct Craft {
  enum class Kind : uint8_t {
    None,      // It is no operation.
    Supplies,  // It makes a constant, an undefined value or empty storage.
    Arranges,  // It reshapes, slices, packs or casts values, and computes nothing.
    Moves,     // It reads or writes memory.
    Steers,    // It is a loop, a branch, or the end of a block.
    Works,     // It is anything else, such as arithmetic.
  };
  Hash family = 0;        // equal for one job in all dialects, as for `mulf`, `fmul` and `multiply`
  Hash literal = 0;       // of a constant's value, without its type
  uint32_t elements = 1;  // of its result, as far as the sizes are known
  Kind kind = Kind::None;
  bool counts = false;  // Its result is one integer or address, as in the arithmetic that any lowering adds.
};

}  // namespace irnav
