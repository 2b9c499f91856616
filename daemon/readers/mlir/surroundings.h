// A function cannot use values from outside, so its own text settles where they are defined.
#pragma once

#include <optional>

#include "model/folder.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mlir {

// From the last function that starts at or above `line` to a little below `line`.
std::optional<Section> functionUpTo(const Source& stage, uint32_t line, const Task& task);

}  // namespace irnav::mlir
