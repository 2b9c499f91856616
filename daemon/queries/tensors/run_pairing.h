// Pairs the graphs and the kernels of two runs by following their nodes. Names and their numbers play no
// part.
#pragma once

#include "analysis/tensors/pairs.h"
#include "queries/tensors/dumped_run.h"
#include "workspace/stage_pair.h"

namespace irnav {

class RunPairing {
 public:
  // Throws an Error if a run has no graph at all.
  RunPairing(Request& request, DumpedRun& good, DumpedRun& bad);

  std::optional<int64_t> goodGraphOf(int64_t badGraph) const;

  // It sets `partners` and `changed`.
  void pairCalls(PairedRuns& runs);
  std::vector<Difference> differences(const PairedRuns& runs, CallId good, CallId bad);

 private:
  StagePair stagesOf(const PairedRuns& runs);

  Request& request_;
  DumpedRun& good_;
  DumpedRun& bad_;
  std::map<int64_t, int64_t> goodGraphs_;
};

}  // namespace irnav
