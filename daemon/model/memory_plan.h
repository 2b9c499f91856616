// When each tensor of one graph holds memory. It is a planner's table, or an estimate in the same form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/dump.h"

namespace irnav {

// What a plan can hold, so that no sum of its sizes overflows.
constexpr int64_t kMostPlannedKernels = 1000000;
constexpr int64_t kMostTensorBytes = int64_t{1} << 50;
constexpr int64_t kMostPlannedBytes = int64_t{1} << 60;

struct MemoryPlan {
  struct Kernel {
    std::string name;
    uint32_t line = 0;        // of the plan's file
    NodeId node = kNone;      // once it is joined to its graph
    int64_t resultBytes = 0;  // without alignment, and whether or not the plan places them
  };
  // Tensors that share their memory are one. All its numbers but `bytes` are indices of kernels.
  struct Tensor {
    int64_t bytes = 0;
    uint32_t maker = 0;
    uint32_t first = 0;
    uint32_t last = 0;  // It is still alive here.
    bool workspace = false;
    std::vector<uint32_t> readers = {};  // in order
  };

  std::vector<Kernel> kernels;  // in the order they run
  std::vector<Tensor> tensors;
  int64_t outsideBytes = 0;         // of weights, inputs and constants
  std::optional<int64_t> reserved;  // the block that the planner asks the device for
  size_t unsized = 0;               // results that an estimate could not count
  std::vector<Problem> problems;

  size_t memoryBytes() const { return 200 * kernels.size() + 80 * tensors.size(); }
};

}  // namespace irnav
