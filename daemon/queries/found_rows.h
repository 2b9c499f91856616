// Turns what `find` has hit into rows. A row needs its stage's traits and provenance, which cost far more
// than the search. So equal stages share their rows, and rows are made a batch at a time, on all cores, as
// the list is read.
#pragma once

#include <memory>
#include <vector>

#include "analysis/search/find.h"
#include "queries/find.h"

namespace irnav {

// The hits that are listed for one stage, which are the first `count`.
struct StageHits : FoundInStage {
  std::shared_ptr<const std::vector<Hit>> hits;
  bool keepsTraits = true;  // Those of a whole folder are large, so they go unless other stages need them.
};

// Throws FileChanged if it no longer has that content.
OpenStage reopen(Workspace& workspace, const Task& task, const FoundInStage& found);

// The stages must follow each other in the list without a gap. Those without a name give no `stage`.
LazyList<FoundNode> rowsFor(const Request& request, const FindArguments& arguments,
                            std::vector<StageHits> stages, size_t omitted);

}  // namespace irnav
