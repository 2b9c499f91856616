// MLIR text to a skeleton. Each function and module is a graph; the regions of other operations stay in it.
#pragma once

#include "model/dump.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mlir {

Dump scan(const Source& stage, const Task& task);

}  // namespace irnav::mlir
