// The rows that `trace` and `explain` share.
#pragma once

#include "queries/trace.h"
#include "text/table.h"

namespace irnav {

// `from` is the step that led to this one. `notes` are what only the caller knows about it.
void addStep(Table& table, const FlowStep& step, const std::string& rail, const FlowStep& from,
             const Phrase& notes = {});

}  // namespace irnav
