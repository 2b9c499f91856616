// The diff of two stages, whichever is named first. A matching leads from an earlier stage to a later one and
// is not symmetric. So it is always made in one direction, and the answer is turned round if need be.
#pragma once

#include "queries/diff.h"
#include "workspace/stage_pair.h"

namespace irnav {

struct OrderedPair {
  StagePair stages;
  bool isTurned = false;  // Its `from` is the stage that was named second.
};

// For stages that a person has named, and for those of two runs.
OrderedPair orderedPair(Request& request, const OpenStage& first, const OpenStage& second);
OrderedPair orderedPairOfRuns(Request& request, const OpenStage& first, const OpenStage& second);

ChangeCounts countsOf(const OrderedPair& pair);
StageDiff stageDiff(Request& request, const OrderedPair& pair);

// The line and column at both ends of every link. Links that pair two nodes one to one come first.
std::vector<std::array<uint32_t, 4>> linkedPlaces(const OrderedPair& pair);

}  // namespace irnav
