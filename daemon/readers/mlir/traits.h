#pragma once

#include "model/details.h"
#include "model/traits.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mlir {

// A node's scope is the name in its location. Without one, it is the function and the operations around it.
Traits readTraits(const Source& stage, const Dump& dump, const Task& task);
Details readDetails(const Source& stage, const Dump& dump, NodeId node);

}  // namespace irnav::mlir
