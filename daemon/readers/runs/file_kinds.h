// Tells the files that a MindSpore run leaves by their names, so that looking for them opens none.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace irnav::runs {

enum class FileKind : uint8_t {
  Other,
  Stage,
  Plan,           // the memory planner's finished table
  HostTimes,      // cpu_op_detail_info_0.csv
  HostCalls,      // cpu_op_execute_timestamp_0.txt
  DeviceKernels,  // kernel_details.csv
  DeviceTasks,    // op_summary_*.csv, from which the profiler makes kernel_details.csv
  Log,
};

FileKind kindOfFile(std::string_view name);

// The graph of a plan, or the rank of a host's times.
std::optional<int64_t> numberOfFile(std::string_view name);

// The folder that holds all the files of the profile that this one belongs to.
std::string_view profileFolderOf(std::string_view path);

// The folder in which the run was started that wrote this dump of a failure. Empty if the file has been
// moved.
std::string_view runFolderOfFailure(std::string_view path);

bool isKernelGraph(std::string_view graphName);

constexpr std::string_view kHowToPlan =
    "To get a plan, call mindspore.runtime.set_memory(optimize_level=\"O1\") and save the graphs.";
constexpr std::string_view kHowToProfile =
    "To make one, create profiler = mindspore.Profiler(output_path=\"profile\") before the steps, call "
    "profiler.analyse() after them, and save the graphs of the same run.";

}  // namespace irnav::runs
