// Which steps of the program as written each step of a later stage carries out. Names, ids and frames are
// alike in all copies of a function, so data flow decides: a step is the one with its operator and its
// inputs.
#pragma once

#include <vector>

#include "analysis/provenance/execution.h"

namespace irnav {

struct Unfolded {
  const CluedProgram& program;
  const Execution& execution;

  NodeId node(StepId step) const { return execution.steps[step].node; }
  const NodeTraits& traits(StepId step) const { return program.traits.nodes[node(step)]; }
  const SourceClues& clues(StepId step) const { return program.clues.nodes[node(step)]; }
  Atom op(StepId step) const { return program.dump.op(node(step)); }
  Role role(StepId step) const { return program.dump.role(node(step)); }
  Hash constants(StepId step) const;
};

using Steps = std::vector<StepId>;  // sorted

struct Counterparts {
  Steps steps;
  // True if it stands for all of them, which were merged as equal. False if it is only one of them.
  bool standsForAll = false;
};

// By step of `later`. Gradients and what the compiler inserted have none.
std::vector<Counterparts> alignSteps(const Unfolded& written, const Unfolded& later, const Task& task);

Steps sortedSteps(Steps steps);

}  // namespace irnav
