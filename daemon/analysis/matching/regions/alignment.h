// Pairs the free operations that fit each other best. A pass puts what it makes where the old operation
// stood, so where several fit alike, their order decides.
#pragma once

#include "analysis/matching/regions/fit.h"

namespace irnav::regions {

// It also links the further operations of one kind that a wide one was cut into, as a matrix product is cut
// into many multiply-adds.
void alignFree(Bonds& bonds, Likeness likeness);

}  // namespace irnav::regions
