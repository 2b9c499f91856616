// A gap is a place where the reader had to leave out part of a stage, because the text is damaged or ends.
#pragma once

#include <algorithm>

#include "model/dump.h"

namespace irnav {

// Null for a whole stage.
inline const Problem* lastGap(const Dump& dump) {
  const auto& problems = dump.problems();
  const auto gap = std::find_if(problems.rbegin(), problems.rend(),
                                [](const Problem& each) { return !each.losesNothing; });
  return gap == problems.rend() ? nullptr : &*gap;
}

// Whether the text stops before the stage does, so that a node's absence means nothing.
inline bool isCutShort(const Dump& dump) {
  const Problem* gap = lastGap(dump);
  return gap != nullptr && gap->line == dump.lineCount();
}

}  // namespace irnav
