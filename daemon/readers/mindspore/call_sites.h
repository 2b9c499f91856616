// Before inlining, a graph is one Python function, or a branch or loop of one. Of a node's frames, only the
// one inside that function is surely its own: those further out belong to the function's first caller.
#pragma once

#include "model/source_clues.h"

namespace irnav::mindspore {

// Sets `site`, `siteIsGuessed` and `member` in Traits::clues. Releases before 2.5 do not say which lines a
// function spans, so their nodes get no sites.
void findCallSites(const Program& program, Clues& clues);

// Whether the frame spans a whole function, from its `def` or its decorator on.
bool spansFunction(const Frame& frame);

}  // namespace irnav::mindspore
