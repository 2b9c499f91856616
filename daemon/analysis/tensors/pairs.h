// Says which tensors of two runs of a graph belong together.
#pragma once

#include <functional>

#include "analysis/tensors/graph_run.h"

namespace irnav {

using TensorPair = std::pair<TensorId, TensorId>;  // the good one and the bad one

struct PairedRuns {
  const GraphRun& good;
  const GraphRun& bad;
  std::vector<CallId> partners;  // of each bad call; kNone if it has none
  std::vector<bool> changed;     // by bad call: its operator or its attributes are not its partner's
  std::function<Deviation(TensorPair)> deviation;
  std::function<Scalar(TensorId)> typeOfBad;
};

std::vector<TensorPair> resultPairs(const PairedRuns& runs, CallId bad);

// What was given to a kernel and to its partner, behind any conversion that only one of the runs has.
struct OperandPair {
  uint32_t slot = 0;
  Feed good;
  Feed bad;
  TensorPair tensors() const { return {good.tensor, bad.tensor}; }
};
std::vector<OperandPair> operandsOfPair(const PairedRuns& runs, CallId bad);

}  // namespace irnav
