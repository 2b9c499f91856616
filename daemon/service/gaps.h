// An answer from a damaged or half-written stage goes only as far as its text, and must say so.
#pragma once

#include <string>

#include "service/request.h"

namespace irnav {

// Where the reader last had to leave something out, and why. Empty for a whole stage.
std::string describeGap(const OpenStage& stage);

// Adds a warning, once for each stage.
void warnOfGap(Request& request, const OpenStage& stage);

// Whether the text stops before the stage does, so that a node's absence means nothing.
bool isCutShort(const Dump& dump);

}  // namespace irnav
