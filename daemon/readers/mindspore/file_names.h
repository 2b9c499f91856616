// What MindSpore says in the names of its files and folders.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irnav::mindspore {

// `01_type_inference_0001.ir`, `0004_4_abstract_specialize.ir`, `opt_pass_2_opt_a_0016 (1).ir`, or the fusion
// pass `0008_stage1_cluster_4_graph_kernel_cluster_0133.ir`.
struct FileName {
  std::optional<int64_t> counter;   // of all files that the process wrote
  std::optional<int64_t> position;  // of a stage in its pipeline; passes have none
  std::string_view title;           // all but the counter and the suffix
  std::string_view suffix;          // `.ir`, unless somebody has copied or renamed the file

  static FileName of(std::string_view name);

  // Without the numbers that differ between two runs of one script.
  std::string stageName(std::string_view entry) const;
};

// The sub-folders whose files share the counter of the folder above.
bool isOwnSubfolder(std::string_view name);
bool isRankFolder(std::string_view name);

// The folder of the process that wrote this file.
std::string_view processFolder(std::string_view path);

std::vector<std::string> failureFilesNear(const std::string& folder);

}  // namespace irnav::mindspore
