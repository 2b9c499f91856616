// Finds the dump of a failed compilation, which the compiler writes beside the dump folder and not into it.
#pragma once

#include "queries/common/request.h"

namespace irnav {

// The failure in the file at `at`, else the best one near that file or folder.
std::optional<OpenStage> failedStage(Request& request, const Place& at);

}  // namespace irnav
