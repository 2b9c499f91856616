// Puts the files of a dump folder in order: process by process, by counter, with copies and twins as views.
#pragma once

#include <string_view>
#include <vector>

#include "readers/reader.h"

namespace irnav::mindspore {

// Values of Section::title.
constexpr std::string_view kFuncgraphSyntax = "funcgraph";
constexpr std::string_view kFailedCompilation = "failure";

void arrange(const std::vector<DumpFile>& files, Folder& folder);

}  // namespace irnav::mindspore
