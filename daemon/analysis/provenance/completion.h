// The origins of the nodes that no call leads to: those that the compiler inserted or fused, and the rest.
#pragma once

#include "analysis/provenance/execution.h"
#include "analysis/provenance/provenance.h"
#include "support/task.h"

namespace irnav {

// Gives every node that has no origins yet the best that its stage offers. A fused kernel gets those of its
// body, and a node without frames those of the node that it serves. Any other gets its printed frames.
// `execution` is that of the program, if it has been run already.
void completeProvenance(const CluedProgram& program, Provenance& provenance, const Task& task,
                        const Execution* execution = nullptr);

}  // namespace irnav
