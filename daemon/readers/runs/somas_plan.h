// Reads the tables of SOMAS, which is MindSpore's memory planner.
#pragma once

#include "model/memory_plan.h"
#include "model/traits.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::runs {

// Rows that cannot be read become problems. Throws an Error if the file has no table of tensors at all.
MemoryPlan readSomasPlan(const Source& file, const Task& task);

// Whether this kernel computes again, for the backward pass, what a forward kernel has computed.
bool isRecomputedCopy(const NodeTraits& kernel);

// What a copy has in common with its original. It is empty for any other kernel.
std::string_view recomputationMark(const NodeTraits& kernel);

}  // namespace irnav::runs
