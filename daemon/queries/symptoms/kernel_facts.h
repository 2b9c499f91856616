// What a run measured of one kernel, for `describe` and hover.
#pragma once

#include "queries/tensors/kernel_values.h"

namespace irnav {

struct KernelFacts {
  std::optional<KernelValues> values = {};
  std::optional<int64_t> bytes = {};
  bool aliveAtPeak = false;
  std::optional<double> microseconds = {};
  uint64_t calls = 0;
  double shareOfTime = 0;
  std::optional<double> laterCall = {};
};

// It is empty outside a kernel graph. Faults of the run's files are left to the commands that read
// them.
KernelFacts factsOfKernel(const Request& request, const OpenStage& stage, NodeId node);

}  // namespace irnav
