// Where a graph's memory peaks, what is alive there, and what recomputation does to that.
#pragma once

#include "queries/symptoms/shares.h"

namespace irnav {

struct MemoryArguments {
  Place at;
  std::string format = {};
  uint32_t limit = 0;
  std::vector<std::string> map = {};
};

struct LiveTensor : RanKernel {
  int64_t bytes = 0;
  uint32_t first = 0;
  uint32_t last = 0;
  bool workspace = false;
};

struct Saving {
  std::string cell;
  int64_t bytes = 0;
};

struct GraphPeak : Place {
  std::optional<int64_t> graph = {};
  int64_t peak = 0;
  bool estimated = false;
};

struct MemoryReport : GraphPeak {
  std::optional<RanKernel> node = {};
  uint32_t position = 0;
  Listing<LiveTensor> live = {};
  std::vector<CostShare> lines = {};
  std::vector<CostShare> cells = {};
  std::vector<int64_t> curve = {};
  std::optional<uint32_t> backwardStart = {};
  int64_t outside = 0;
  std::optional<int64_t> reserved = {};
  size_t unsized = 0;
  std::vector<Saving> wouldFree = {};
  size_t recomputedKernels = 0;
  std::optional<int64_t> freed = {};
  std::vector<GraphPeak> others = {};
};

namespace query {
std::optional<MemoryReport> memory(Request& request, const MemoryArguments& arguments);
}

}  // namespace irnav
