// A pass that failed or crashed, in words.
#pragma once

#include "model/mishap.h"
#include "text/page.h"

namespace irnav {

// "failed: MESSAGE", "crashed: MESSAGE" and so on, in one line. It is empty if there is no message to add.
std::string summaryOf(const Mishap& mishap);

// The explanation must have a `pass`.
void writeFailedPass(const struct Explanation& failure, Page& page);

}  // namespace irnav
