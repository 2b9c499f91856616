// Finds the other ranks and runs that lie beside a run. It only lists folders, and reads no dump.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/task.h"

namespace irnav {

// The files that stand where `dump` stands, if its run's folder `root` or one of the two folders above that
// is swapped for a sibling. The nearest come first. Names may differ in their numbers, as ranks and pass
// counters do. A file of under half or over twice the size is taken to be of another network, and is left
// out.
std::vector<std::string> siblingsOf(const std::string& dump, std::string_view root, const Task& task);

}  // namespace irnav
