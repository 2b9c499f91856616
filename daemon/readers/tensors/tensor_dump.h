// Finds MindSpore's tensor dumps, which are laid out as PATH/rank_N/NET/GRAPH/STEP/FILES. It lists no step.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/task.h"

namespace irnav::tensors {

// The folder of each graph that ran in one step.
using StepFolders = std::map<int64_t, std::string>;

// What one process dumped.
struct TensorDump {
  std::string top;     // PATH
  std::string folder;  // down to NET
  std::optional<int64_t> rank = {};
  std::map<int64_t, StepFolders> steps = {};
  std::map<int64_t, std::string> graphCopies = {};
};

// Those under `path`, or the part of one that `path` names. If there is none and `path` is IR or a folder of
// it, those beside it. Failing that, the one that the run's settings name. They are sorted by path.
std::vector<TensorDump> findTensorDumps(const std::string& path, const Task& task);

// Sentences on how to make MindSpore write one.
std::string_view howToDumpTensors();

}  // namespace irnav::tensors
