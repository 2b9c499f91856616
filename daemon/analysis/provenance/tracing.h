// The three ways to a stage's provenance, from the weakest to the one for each later stage.
#pragma once

#include <vector>

#include "analysis/matching/matching.h"
#include "analysis/provenance/execution.h"
#include "analysis/provenance/provenance.h"

namespace irnav {

// From the stage alone: its own frames, doubtful wherever they may be borrowed.
Provenance printedProvenance(const CluedProgram& stage, const Task& task);

// The program as written: a run of a stage that keeps its calls, with the stack and Cell of every call.
struct WrittenProgram {
  Execution execution;
  OriginTable table;
  std::vector<CallOrigin> activations;  // the stack of the call that made each, and the Cell that it runs in
  std::vector<PathId> scopes;           // of those Cells

  // False if the stage has no call sites to go by, or is too large to unfold.
  bool isUsable() const { return !activations.empty(); }
  size_t memoryBytes() const;
};
WrittenProgram unfoldCalls(const CluedProgram& early, const Task& task);

// For `early` itself, or a later stage of its track. `written` must be usable.
Provenance traceProvenance(const CluedProgram& early, const WrittenProgram& written,
                           const CluedProgram& stage, const Task& task);

// A hash of all that traceProvenance() reads of a later stage. Most passes only renumber nodes or set
// attributes, and the stages after them then share one result.
Hash tracingKey(const CluedProgram& stage);

// For a stage that was made from one whose provenance is known.
Provenance carryProvenance(const Provenance& earlier, const Matching& matching, const CluedProgram& stage,
                           const Task& task);

}  // namespace irnav
