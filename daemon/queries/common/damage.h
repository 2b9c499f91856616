// Says what a reader could not make sense of in a stage, so that a person can see the cause.
#pragma once

#include <string>
#include <vector>

#include "workspace/open_stage.h"

namespace irnav {

// The stage's problems. Where damage higher up may be what left something open at the end, the last one says
// that, and not that the file was cut short.
std::vector<Problem> problemsOf(const OpenStage& stage);

// A phrase that starts with "lines", or nothing. Less evidence is needed for a text that is known to be
// damaged.
std::string describeWrapping(const Source& text, bool isDamaged);

// It is quick. If it says no, describeGap has nothing to say.
bool mayHaveGap(const Dump& dump);

// The first line at which the reader had to leave something out, and why. It is empty for a whole stage.
std::string describeGap(const OpenStage& stage);

}  // namespace irnav
