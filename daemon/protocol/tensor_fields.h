// The values of a tensor on the wire, for the answers that have them. They are listed in tensors.cpp.
#pragma once

#include "protocol/fields.h"
#include "queries/tensors/kernel_values.h"

namespace irnav::wire {

template <>
Record fields<TensorValues>();
template <>
Record fields<KernelValues>();

}  // namespace irnav::wire
