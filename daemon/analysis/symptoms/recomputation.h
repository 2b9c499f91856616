// What recomputation does to the peak. Dropping a tensor does not lower the peak by its size, since it has to
// be made again and its inputs have to wait for that. So both functions rewrite the plan and measure it anew.
#pragma once

#include <span>
#include <vector>

#include "analysis/symptoms/phases.h"
#include "model/memory_plan.h"

namespace irnav {

// The peak if the chosen forward kernels ran again just before the backward pass first needs one of their
// results. `phases` and `chosen` are by kernel.
int64_t peakIfRecomputed(const MemoryPlan& plan, std::span<const Phase> phases,
                         const std::vector<bool>& chosen);

// The peak if the backward pass read the forward results in place of their copies. `originals` gives the
// forward kernel of each copy, or kNone.
int64_t peakWithoutCopies(const MemoryPlan& plan, std::span<const Phase> phases,
                          std::span<const uint32_t> originals);

}  // namespace irnav
