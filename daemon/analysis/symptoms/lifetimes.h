// How much memory a plan holds at each kernel, and the plan that a graph would get if it has none.
#pragma once

#include <functional>
#include <vector>

#include "model/memory_plan.h"
#include "model/operator.h"
#include "model/traits.h"

namespace irnav {

// The sum of the tensors that are alive at each kernel.
std::vector<int64_t> liveBytes(const MemoryPlan& plan);
int64_t peakOf(const MemoryPlan& plan);

// Runs the nodes of one graph in the order they are printed. A result lives until its last reader, a reshaped
// tensor shares its input's memory, and an update in place takes none. `valueOf` may give null.
MemoryPlan estimatePlan(const Program& program, const Semantics& semantics, GraphId graph,
                        const std::function<const Abstract*(NodeId)>& valueOf);

}  // namespace irnav
