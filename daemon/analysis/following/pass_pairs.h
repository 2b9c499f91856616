// Lines up the passes of two runs that are trees. A pipeline repeats passes such as canonicalize many times,
// so counting them would pair all that follows an extra one wrongly.
#pragma once

#include "analysis/following/routes.h"

namespace irnav {

PairedStages pairPasses(const Folder& from, const Folder& to);

}  // namespace irnav
