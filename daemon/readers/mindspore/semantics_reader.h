#pragma once

#include "model/operator.h"
#include "model/traits.h"
#include "support/task.h"

namespace irnav::mindspore {

// It needs nothing but the traits, and so does not read the file again.
Semantics readSemantics(const Program& program, const Task& task);

}  // namespace irnav::mindspore
