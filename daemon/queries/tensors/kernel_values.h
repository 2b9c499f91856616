// Cheap looks at a run's tensor dump, for answers that are about something else.
#pragma once

#include "queries/tensors/dumped_run.h"

namespace irnav {

struct KernelValues : TensorValues {
  int64_t step = 0;
};

// The first result of a kernel, or a weight or input, in the last step that dumped it. There is none unless
// `stage` is a kernel graph with a tensor dump beside it, nor for a tensor too large to read in a moment. It
// neither throws nor warns.
std::optional<KernelValues> valuesOfNode(Request& request, const OpenStage& stage, NodeId node);

struct TensorDumpSummary {
  std::string path;  // the folder that holds the ranks
  size_t ranks = 0;
  size_t graphs = 0;  // These four are of its first rank.
  size_t steps = 0;
  int64_t firstStep = 0;
  int64_t lastStep = 0;
  bool hasOnlyStatistics = false;
};

// Those in or beside `path`. It lists the steps, but no step's files.
std::vector<TensorDumpSummary> tensorDumpsNear(Request& request, const std::string& path);

}  // namespace irnav
