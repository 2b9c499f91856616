#pragma once

#include "model/traits.h"

namespace irnav::mindspore {

// A Cell that is called from several places is compiled once, so all its copies claim one of those places.
// Marks that frame as shared, which the dump itself does only sometimes.
void doubtSharedCells(const Dump& dump, Traits& traits);

}  // namespace irnav::mindspore
