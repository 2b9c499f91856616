// What one pass changed in a run that is one tree. The state before it is the last dump of its subtree, with
// the later dumps of parts of that put in their places.
#pragma once

#include "queries/common/open_run.h"
#include "queries/stages.h"

namespace irnav {

// The stage must have a predecessor.
ChangeCounts countsInTree(OpenRun& run, StageId id);

}  // namespace irnav
