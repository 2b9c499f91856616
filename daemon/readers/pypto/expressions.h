// A symbolic offset or size is a flat list in prefix order: `0, N` is a number, `1, "name"` is a symbol, and
// `2, opcode` is followed by its operands.
#pragma once

#include <string>

#include "readers/pypto/json_tree.h"

namespace irnav::pypto {

// Writes one expression for each axis, as in `[row * 16, 0]`. One that is not understood stays a list.
std::string expressionsText(const Json& axes);

}  // namespace irnav::pypto
