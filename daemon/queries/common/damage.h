// Says what a reader could not make sense of in a stage or a log, so that a person can see the cause.
#pragma once

#include <string>
#include <vector>

#include "model/error_log.h"
#include "workspace/open_stage.h"

namespace irnav {

// The stage's problems. Where damage higher up may be what left something open at the end, the last one says
// that, and not that the file was cut short.
std::vector<Problem> problemsOf(const OpenStage& stage);

// What shows that the log is not as it was printed. It is empty if nothing does.
std::string describeDamage(const Source& text, const ErrorLog& log, const Task& task);

// It is quick. If it says no, describeGap has nothing to say.
bool mayHaveGap(const Dump& dump);

// The first line at which the reader had to leave something out, and why. It is empty for a whole stage.
std::string describeGap(const OpenStage& stage);

}  // namespace irnav
