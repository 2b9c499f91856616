// Which written step each gradient step differentiates: its owner. The id of the forward node names only the
// function, whose copies all have it, and the forward node may be gone. So the values that a gradient reads
// decide, and the way that it takes: gradients flow against the written program.
#pragma once

#include <vector>

#include "analysis/provenance/alignment.h"

namespace irnav {

// Gives the gradient steps among `counterparts` their owners.
void findGradientOwners(const Unfolded& written, const Unfolded& later,
                        std::vector<Counterparts>& counterparts, const Task& task);

}  // namespace irnav
