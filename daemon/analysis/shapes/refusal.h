// Finds the operator whose strategy the compiler refused. The log knows it by a name that no dump has.
#pragma once

#include <vector>

#include "model/operator.h"
#include "model/traits.h"

namespace irnav {

// The nodes of the last stage before the cut that fit all that the log says. One, where the evidence settles
// it.
std::vector<NodeId> refusedNodes(const Program& program, const Semantics& semantics, const Refusal& refusal);

}  // namespace irnav
