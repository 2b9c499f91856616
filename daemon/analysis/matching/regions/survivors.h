// Links the operations that a pass left as they were. They are the anchors for all that it rewrote.
#pragma once

#include "analysis/matching/regions/bonds.h"

namespace irnav::regions {

// By position, where a graph keeps their number.
void linkParameters(Bonds& bonds);

// Links the items that are computed in the same way, or used in the same way.
void linkByStructure(Bonds& bonds);

enum class Strictness : uint8_t { Unchanged, SameOperator };

// Goes from each bond, starting with the one at `first`, to the operands, arguments and results at both its
// ends.
void spreadFrom(size_t first, Bonds& bonds, Strictness strictness);

// Links the further results and the arguments of two linked operations.
void linkAttendants(Bonds& bonds, ItemId from, ItemId to);

}  // namespace irnav::regions
