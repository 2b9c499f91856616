// The graphs that a run ran, each with the planner's table of its memory or else with an estimate.
#pragma once

#include "model/memory_plan.h"
#include "queries/common/kernel_graphs.h"
#include "queries/common/run_files.h"

namespace irnav {

// Those in the folder, or those that belong with the file. It never looks at another dump.
KernelGraphs kernelGraphsAt(Request& request, const std::string& path);

struct GraphPlan {
  std::optional<int64_t> graph;
  std::optional<Place> stage;  // The nodes of the plan are of this stage.
  std::string file;            // It is empty for an estimate.
  MemoryPlan plan;
};

std::shared_ptr<const MemoryPlan> readPlan(const Request& request, const RunFile& file);

// The plan with its kernels joined to their nodes. Nothing, and a warning, if it is unreadable or is of
// another run.
std::optional<GraphPlan> joinedPlan(Request& request, const RunFile& file, KernelGraphs& graphs);

// `at` is a run, a dump folder, a stage or a plan. Of several processes it takes the first.
std::vector<GraphPlan> graphPlansAt(Request& request, const Place& at);

}  // namespace irnav
