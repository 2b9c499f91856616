#pragma once

#include "model/details.h"
#include "model/traits.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::pypto {

// An operation has the type of the tensor that it writes. The memory type stands as the device format.
Traits readTraits(const Source& stage, const Dump& dump, const Task& task);
Details readDetails(const Source& stage, const Dump& dump, NodeId node);

}  // namespace irnav::pypto
