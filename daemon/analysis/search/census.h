// How many operations of each kind a stage has.
#pragma once

#include <string>
#include <vector>

#include "analysis/provenance/provenance.h"

namespace irnav {

struct Count {
  std::string scope;  // empty unless counted by scope
  std::string name;   // of the operator or dialect
  size_t count = 0;
};

// Most frequent first, within each scope.
std::vector<Count> countOperators(const Dump& dump);
std::vector<Count> countDialects(const Dump& dump);  // an operator's name up to its first dot, or ""
std::vector<Count> countOperatorsByScope(const Program& program);

struct LineCount {
  Frame frame;  // the whole line; `shared` if it is doubtful for any of its nodes
  size_t count = 0;
  std::vector<std::string> ops = {};  // the most frequent first
  size_t copies = 0;  // how often its most repeated forward operation is there, as when a loop is unrolled
};

// The operations that each source line makes, gradients included and plumbing not. The most come first.
std::vector<LineCount> countByLine(const Program& program, const Provenance& provenance);

}  // namespace irnav
