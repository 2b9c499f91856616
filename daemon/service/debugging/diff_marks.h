#pragma once

#include <string>

#include "analysis/picture/drawing.h"
#include "service/request.h"

namespace irnav {

// Marks in `drawing` how `stage` differs from the request's `diff`, and gives a line for the caption.
std::string markDiff(Request& request, const OpenStage& stage, Drawing& drawing);

}  // namespace irnav
