// One symbolic run of a stage, with every call entered. A node of a function that is called three times is
// three steps here, each in its own activation. Tuples, plumbing and function values are seen through, so the
// steps before and after inlining have the same data flow. Both arms of a branch run, and a loop runs once.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/source_clues.h"
#include "support/task.h"

namespace irnav {

using StepId = uint32_t;
using ActivationId = uint32_t;

struct Execution {
  // One call of a function, with the graphs that its branches and loops became. Callers come first.
  struct Activation {
    ActivationId caller = kNone;
    NodeId call = kNone;
    GraphId graph = kNone;
    bool isReached = true;  // false if no call from the entry is known to lead here
  };
  struct Visit {
    GraphId graph = kNone;
    ActivationId activation = kNone;
  };
  // An operation that computes something, or a parameter that nothing binds. Its inputs come before it.
  struct Step {
    NodeId node = kNone;
    ActivationId activation = kNone;
    uint32_t firstInput = 0;
    uint32_t inputCount = 0;
    Hash branch = 0;  // of the arms that it runs in, where values decide between arms
  };
  struct Input {
    StepId step = kNone;
    uint32_t position = 0;        // which operand, and where in it if it is a tuple
    bool isOneOfSeveral = false;  // a branch decides, or the dump does not say which
  };

  std::vector<Activation> activations;
  std::vector<Visit> visits;  // each time that a graph ran
  std::vector<Step> steps;
  std::vector<Input> inputs;
  std::vector<std::vector<StepId>> users;  // by step
  bool isComplete = true;                  // false if it grew too large, and calls were left out

  std::span<const Input> inputsOf(StepId step) const {
    return std::span(inputs).subspan(steps[step].firstInput, steps[step].inputCount);
  }
};

// The program's clues must not be empty.
Execution execute(const CluedProgram& program, const Task& task);

}  // namespace irnav
