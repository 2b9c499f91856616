// What is wrong with the shapes of one stage, on one rank.
#pragma once

#include <variant>
#include <vector>

#include "analysis/shapes/inference.h"

namespace irnav {

// A result that is not its whole shape divided by the strategy that applies to it.
struct WrongSlice {
  NodeId reader = kNone;  // whose strategy that is; kNone where the compiler only assumes it for the result
  Shape cuts;
  Shape whole;
  Shape expected;
  Shape actual;
};

struct ShapeFault {
  NodeId node = kNone;
  std::variant<Misfit, WrongSlice> problem;
};

// Most upstream first, and without those that lie downstream of another.
std::vector<ShapeFault> faultsIn(const Program& program, const Semantics& semantics,
                                 const Inference& inference, const Task& task);

// How much of a stage the rules could speak for. Only operators that compute tensors count.
struct Coverage {
  size_t checked = 0;
  std::vector<NodeId> withoutRule;
  size_t undecided = 0;  // they have a rule, but too little is known of their operands
};

Coverage coverageOf(const Dump& dump, const Semantics& semantics, const Inference& inference);

}  // namespace irnav
