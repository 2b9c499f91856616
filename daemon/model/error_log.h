// What a run printed when it failed. People keep and pass on this text far more often than a dump.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/dump.h"

namespace irnav {

struct ErrorLog {
  // Its traceback is that of the compiled program, and its stack is empty, since a log has no nodes.
  Failure failure;
  uint32_t line = 0;                // This is the line of the log on which the error's text starts.
  std::vector<Frame> callers = {};  // This is the interpreter's own traceback, innermost first.
  // The error came out of a compiled graph, so `callers` end where that graph was called, and not in it.
  bool inGraph = false;
  std::string failureFile = {};        // This is the dump that the log refers to, as its machine names it.
  std::optional<Problem> damage = {};  // This is the first line that has lost the form it must have.
};

}  // namespace irnav
