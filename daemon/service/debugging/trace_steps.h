// The steps of a trace as results and as text, for `trace` and `explain`.
#pragma once

#include <span>

#include "analysis/flow/trace.h"
#include "service/debugging/table.h"
#include "service/open_stage.h"

namespace irnav {

// A node plus {depth, via, changes, was, assumed, more}.
Value stepValue(const OpenStage& stage, const TraceStep& step);

// At most `most` of these steps: the nearest and the last, with `omitted` on the one before the gap.
Value chainValue(const OpenStage& stage, const Trace& trace, std::span<const uint32_t> steps, size_t most);

// `from` is the step that led to this one.
void addStep(Table& table, const Value& step, const std::string& rail, const Value& from);
Table chainTable(const Value& chain);

}  // namespace irnav
