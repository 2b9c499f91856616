// Matches two stages of a format whose passes rewrite regions in place, as MLIR's do. It anchors on what
// survives, and pairs what lies between by data flow and shape. docs/following.md has the method.
#pragma once

#include "analysis/matching/matching.h"

namespace irnav {

// Both stages must have `crafts`. The work depends only on the size of the common part.
Matching matchRegions(const Program& from, const Program& to, Kinship kinship, const CommonPart& common,
                      const Task& task);

}  // namespace irnav
