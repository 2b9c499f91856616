// Which printed frames and scopes can be trusted when a stage is all there is. MindSpore compiles a function
// or a Cell once, and its copies may all claim the place of one call. The dump itself warns of that only
// sometimes.
#pragma once

#include "model/source_clues.h"

namespace irnav::mindspore {

// Sets `mayBorrowLine` and `ownsPath` in Traits::clues.
void markBorrowedFrames(const Program& program, Clues& clues);

}  // namespace irnav::mindspore
