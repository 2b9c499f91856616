// What is left once every operation has its successor: operations that dissolved into others, and the slices,
// casts and loops that a lowering made around a successor.
#pragma once

#include "analysis/matching/regions/bonds.h"

namespace irnav::regions {

// An operation whose body lives on inside another like it was fused into that one.
void linkFused(Bonds& bonds);

// One whose value only a rewritten operation took was absorbed by that one's successor, as a softmax absorbs
// its exponential.
void linkAbsorbed(Bonds& bonds);

// An inlined call leads to its value, and an operation whose body was spread out leads to the work in that
// body.
// The work in a body that is no longer spelt out leads to the operation that does it all.
void attachStandIns(Bonds& bonds);

// Gives each new operation to the rewritten one that it was made for.
void attachParts(Bonds& bonds);

}  // namespace irnav::regions
