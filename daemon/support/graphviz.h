#pragma once

#include <string>

#include "support/task.h"

namespace irnav {

// Runs Graphviz's `dot`. Throws an Error when it is missing, fails, or exceeds limits::kLayoutSeconds.
std::string layOutAsSvg(const std::string& dot, const Task& task);

}  // namespace irnav
