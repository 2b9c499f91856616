// Links the operations that a pass merged into one that is linked, or copied from one.
#pragma once

#include "analysis/matching/regions/bonds.h"

namespace irnav::regions {

// An earlier operation that computes the same value as a linked one was merged into it.
void linkDuplicates(Bonds& bonds);

// So was one that repeats another earlier operation, even if a pass has changed the operands of both.
void linkRepeats(Bonds& bonds);

// Unrolling, peeling, pipelining and inlining make copies, which share operands with their original.
void linkCopies(Bonds& bonds);

}  // namespace irnav::regions
