// How many operations of each kind a stage has.
#pragma once

#include <string>
#include <vector>

#include "model/traits.h"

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

}  // namespace irnav
