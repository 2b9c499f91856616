// Finds the first kernel that makes a NaN or an infinity in a run's dumped tensors.
#pragma once

#include "analysis/tensors/origins.h"
#include "queries/tensors/dumped_run.h"

namespace irnav {

struct NonfiniteArguments {
  Place at;
  std::optional<int64_t> step = {};
  std::optional<int64_t> rank = {};
  uint32_t limit = 0;
};

struct NonfiniteOperand : OperandValues {
  std::optional<TensorValues> earlier = {};  // in the dumped step before
};

struct NonfiniteCause : NodeInfo {
  NonfiniteOrigin::Kind cause = NonfiniteOrigin::Kind::Computed;
  NonfiniteOrigin::Fate fate = NonfiniteOrigin::Fate::Spreads;
  int64_t step = 0;
  uint32_t round = 0;
  std::optional<int64_t> rank = {};
  std::optional<uint32_t> slot = {};
  TensorValues values = {};
  std::vector<NonfiniteOperand> operands = {};
  std::optional<int64_t> earlierStep = {};
  size_t reached = 0;
  bool reachesResult = false;
  std::vector<std::string> weights = {};
  std::optional<NodeInfo> absorber = {};
};

struct NonfiniteReport : Listing<NonfiniteCause> {
  std::vector<NonfiniteCause> masks;
  std::string folder;
  size_t ranks = 0;
  size_t tensors = 0;
  uint64_t bytes = 0;
  size_t mislabelled = 0;
  size_t unreadable = 0;
  std::set<int64_t> steps;  // that were read
  std::optional<int64_t> nextStep;
};

namespace query {
NonfiniteReport nonfinite(Request& request, const NonfiniteArguments& arguments);
}

}  // namespace irnav
