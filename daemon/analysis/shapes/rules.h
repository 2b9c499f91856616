// Applies the rule of an operator's family, and gives the result its element type.
#pragma once

#include "analysis/shapes/application.h"

namespace irnav {

// Both are empty where the family has no rule, or too little is known of the operands.
struct RuleOutcome {
  AbstractRef result;
  std::optional<Misfit> misfit;
};

RuleOutcome applyRule(const Operator& op, std::span<const AbstractRef> operands);

}  // namespace irnav
