// Parameters without names are told apart by their place alone, since that is how a caller binds them.
#pragma once

#include "analysis/diff/changes.h"

namespace irnav {

// Whether the matching has paired a parameter with its neighbour, because the two swapped their uses. The
// graphs then have the same structure, but compute something else.
bool isPairedWithNeighbour(const Comparison& stages, NodeId before, NodeId after);

}  // namespace irnav
