// Which nodes could have raised the error of a running kernel. A number counts as evidence only where its
// meaning is known, since an index that happens to equal a size must not rule the right node out.
#pragma once

#include <vector>

#include "model/kernel_error.h"
#include "model/operator.h"
#include "model/traits.h"

namespace irnav {

struct KernelFit {
  NodeId node = kNone;
  bool possible = true;  // false where a size of the node contradicts the error
  size_t shapes = 0;     // how many of the error's shapes its operands can have, in their order
};

// One for each node of the error's operator.
std::vector<KernelFit> fitsOf(const Program& program, const Semantics& semantics, const KernelError& error);

}  // namespace irnav
