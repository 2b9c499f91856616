// Tells tensor files from their names alone, so that a search for IR dumps can pass over a million of them.
#pragma once

#include <string>
#include <string_view>

namespace irnav::tensors {

constexpr std::string_view kStatisticsFile = "statistic.csv";

// MindSpore gives a file whose name would be too long a number for a name, and lists both here.
constexpr std::string_view kRenamedFiles = "mapping.csv";

bool isTensorFile(std::string_view name);

// Whether this is the folder of one graph in a tensor dump, which holds a folder for each step. It looks at a
// few names in a few of those.
bool holdsSteps(const std::string& folder);

}  // namespace irnav::tensors
