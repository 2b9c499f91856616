// Finds the dumps in a file. A log mixes them with diagnostics, and may end with the compiler's own output.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/folder.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mlir {

// Section::title is the stage's name, "cse" or "before cse", and is empty without a banner.
std::vector<Section> findSections(const Source& file, std::string_view head, const Task& task);

}  // namespace irnav::mlir
