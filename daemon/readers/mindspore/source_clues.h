#pragma once

#include "model/traits.h"

namespace irnav::mindspore {

// Fills Traits::clues, once all other traits are read.
void readSourceClues(const Dump& dump, Traits& traits);

}  // namespace irnav::mindspore
