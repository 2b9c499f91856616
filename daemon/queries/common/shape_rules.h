// What the questions that compute shapes say when they cannot.
#pragma once

#include "queries/common/request.h"

namespace irnav {

// Throws an Error for a format that has no table of operators.
const Semantics& requireSemantics(const OpenStage& stage);
[[noreturn]] void throwNoShapeRules(const OpenStage& stage);

void warnIfIncomplete(Request& request, const std::string& path, bool complete);

}  // namespace irnav
