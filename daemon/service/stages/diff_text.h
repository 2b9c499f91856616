#pragma once

#include "service/page.h"

namespace irnav {

// For two stages or two folders.
void renderDiff(const Value& diff, const Value& arguments, Page& page);

}  // namespace irnav
