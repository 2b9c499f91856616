#include "readers/runs/file_kinds.h"

#include "support/paths.h"
#include "support/text.h"

namespace irnav::runs {

FileKind kindOfFile(std::string_view name) {
  if (name.ends_with(".ir")) return contains(name, "somas_tensor_offset_") ? FileKind::Plan : FileKind::Stage;
  if (name.ends_with(".log") || name.ends_with(".out") || name == "log.txt") return FileKind::Log;
  if (name.starts_with("cpu_op_execute_timestamp") && name.ends_with(".txt")) return FileKind::HostCalls;
  if (!name.ends_with(".csv")) return FileKind::Other;
  if (name.starts_with("cpu_op_detail_info")) return FileKind::HostTimes;
  if (name.starts_with("kernel_details")) return FileKind::DeviceKernels;
  return name.starts_with("op_summary") ? FileKind::DeviceTasks : FileKind::Other;
}

std::optional<int64_t> numberOfFile(std::string_view name) {
  name = name.substr(0, name.rfind('.'));
  return parseInteger(name.substr(name.rfind('_') + 1));
}

std::string_view runFolderOfFailure(std::string_view path) {
  if (fileName(parentPath(path)) != "om") return {};
  const std::string_view rank = parentPath(parentPath(path));
  return fileName(rank).starts_with("rank_") ? parentPath(rank) : rank;
}

bool isKernelGraph(std::string_view graphName) { return graphName.starts_with("@kernel_graph"); }

std::string_view profileFolderOf(std::string_view path) {
  constexpr size_t kDeepest = 4;
  std::string_view folder = parentPath(path);
  for (size_t level = 0; level < kDeepest && folder.size() > 1; ++level, folder = parentPath(folder)) {
    if (folder.ends_with("_ascend_ms")) return folder;
  }
  return parentPath(path);
}

}  // namespace irnav::runs
