#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/picture/drawing.h"

namespace irnav {

// Marks in `drawing`, which shows the later stage, how that differs from the earlier one. Returns the lines
// that explain the marks in the caption.
std::vector<std::string> markDiff(const Comparison& stages, const Diff& diff, Drawing& drawing);

}  // namespace irnav
