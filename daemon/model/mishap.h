// What a log says went wrong in one pass.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/frame.h"

namespace irnav {

struct Mishap {
  enum class Kind : uint8_t {
    Failed,      // The stage is what the pass left when it gave up.
    Error,       // The compiler reported an error after it printed the stage.
    Crashed,     // The compiler died after it printed the stage.
    Reproducer,  // The stage is an input on which `pipeline` fails.
  };
  Kind kind = Kind::Failed;
  uint32_t line = 0;  // of the message in its file, or 0
  std::string pass;   // empty if the log does not name it
  std::string message;
  std::string op;                  // the operator that the message blames
  std::vector<Frame> frames;       // where that operation came from, innermost first
  std::vector<std::string> notes;  // the messages after the first
  std::string reproducer;          // the file that the compiler wrote for repeating the failure
  std::string pipeline;
};

}  // namespace irnav
