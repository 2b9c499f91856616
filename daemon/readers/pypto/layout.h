// Puts PyPTO's dumps in order, by their names:
//   Strategy_00_PVC2/Pass_03_Name/{Before,After}_003_Name_FUNCTION[_ROOT|_LEAF_program_id_NN_HASH].json
// Each function is a compilation; its ROOT and each LEAF are tracks that branch off it.
#pragma once

#include "readers/reader.h"

namespace irnav::pypto {

// The Section::title of a file that lacks its end. It gets a side track, or all that it lacks would seem
// gone.
constexpr std::string_view kCutShort = "cut short";

bool isDumpFolder(std::string_view name);

// Whether the name is that of a function, such as TENSOR_scale_2. Such a folder holds copies of its
// milestones.
bool isFunctionFolder(std::string_view name);

// Reports stand among the dumps, and their names start alike.
bool isReport(std::string_view name);
FolderExtent extentOf(const std::string& path);
void arrange(const std::vector<DumpFile>& files, Folder& folder);

}  // namespace irnav::pypto
