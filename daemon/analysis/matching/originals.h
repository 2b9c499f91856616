#pragma once

#include <vector>

#include "analysis/matching/features.h"

namespace irnav {

// Inlining makes several copies of a node. This decides which of them counts as the node itself, where no id
// says.
void chooseOriginals(std::vector<Link>& links, const std::vector<Features>& before,
                     const std::vector<Features>& after);

}  // namespace irnav
