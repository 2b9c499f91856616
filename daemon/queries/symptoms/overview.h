// What a folder holds and what looks wrong in it. So that it is quick on any folder, it indexes only the dump
// of a failure and, where there are many compilations, the tiny first stage of each.
#pragma once

#include "queries/tensors/kernel_values.h"

namespace irnav {

struct DumpSummary : Place {
  size_t stages = 0;
  size_t compilations = 0;
  size_t kernelGraphs = 0;
  size_t ranks = 0;
  size_t leftovers = 0;
  uint64_t bytes = 0;
  std::optional<StageInfo> last = {};
  std::vector<std::string> runs = {};  // These are set where the folder holds the dumps of several.
};

struct FailureSummary : Place {
  std::string message = {};
  bool stale = false;
};

struct RepeatedCompilation : Place {
  std::string function = {};
  size_t times = 0;
};

struct PlanSummary : Place {
  size_t plans = 0;
  int64_t peak = 0;
};

struct ProfileSummary : Place {
  size_t kernels = 0;
  double microseconds = 0;
  std::string slowest = {};
  double shareOfSlowest = 0;
};

struct Overview {
  std::string path;
  std::optional<DumpSummary> dumps = {};
  std::optional<PlanSummary> plan = {};
  std::optional<ProfileSummary> profile = {};
  std::vector<TensorDumpSummary> tensors = {};
  std::vector<Place> logs = {};
  std::optional<FailureSummary> failure = {};
  std::optional<Place> nonfiniteLoss = {};
  std::vector<RepeatedCompilation> recompiled = {};
};

namespace query {
Overview overview(Request& request, const PlaceArguments& arguments);
}

}  // namespace irnav
