#pragma once

#include <vector>

#include "analysis/matching/features.h"

namespace irnav {

// After inlining: decides which of a node's copies counts as the node itself, where no id says.
void chooseOriginals(std::vector<Link>& links, const std::vector<Features>& before,
                     const std::vector<Features>& after);

}  // namespace irnav
