// Reads many stages and compares pairs of them on all cores. The results wait in the workspace, so that a
// query can then go through the pairs one by one.
#pragma once

#include <utility>
#include <vector>

#include "queries/common/request.h"

namespace irnav {

using StageIdPairs = std::vector<std::pair<StageId, StageId>>;

enum class Comparing : uint8_t { Matchings, Diffs };

// Each pair has the earlier stage first. A stage that is paired with itself is only read.
void compareAhead(Request& request, const Folder& folder, const StageIdPairs& pairs, Comparing comparing);

}  // namespace irnav
