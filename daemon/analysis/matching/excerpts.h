// Matching a stage that shows one function with one that shows its whole module.
#pragma once

#include <vector>

#include "analysis/matching/features.h"

namespace irnav {

// Makes nodes comparable only within graphs of one name. Where several have it, contents say which is meant.
void confineToGraphs(const Program& from, const Program& to, std::vector<Features>& before,
                     std::vector<Features>& after);

}  // namespace irnav
