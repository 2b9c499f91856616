#pragma once

#include <string>
#include <vector>

#include "analysis/picture/drawing.h"
#include "service/request.h"

namespace irnav {

// Marks in `drawing` how `stage` differs from the request's `diff`, and gives lines for the caption.
std::vector<std::string> markDiff(Request& request, const OpenStage& stage, Drawing& drawing);

}  // namespace irnav
