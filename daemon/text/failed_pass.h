// A pass that failed or crashed, in words.
#pragma once

#include "queries/explain.h"
#include "text/page.h"

namespace irnav {

// "failed: MESSAGE", "crashed: MESSAGE" and so on, in one line. It is empty if there is no message to add.
std::string summaryOf(const Mishap& mishap);

void writeFailedPass(const Explanation& failure, const FailedPass& failed, Page& page);

}  // namespace irnav
