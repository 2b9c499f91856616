// The ranks of a parallel job run one program, but each has its own groups, peers and slices.
#pragma once

#include "model/traits.h"

namespace irnav::mindspore {

// A hash of the operators' constants and attributes, without those that say which rank this is.
Hash settingsOfEveryRank(const Program& program);

}  // namespace irnav::mindspore
