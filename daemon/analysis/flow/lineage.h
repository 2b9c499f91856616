// The one line of nodes along which a value came to a failed evaluation, leaving weights and scalars aside.
// Through a loop it takes the last iteration once, and goes on with what the loop started from.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/flow/evaluation.h"
#include "analysis/flow/trace.h"

namespace irnav {

struct Ancestor {
  TraceStep step;
  bool startsLoop = false;  // the first value of a loop variable that is listed before it
  size_t oneOf = 1;         // how many equally likely items of a tuple it was taken from
};

// From the node itself upstream.
using Lineage = std::vector<Ancestor>;

Lineage lineageOf(const Program& program, const CallGraph& calls, const Evaluation& evaluation, NodeId node,
                  const Task& task);

// Where the value got its shape and type.
struct Origin {
  size_t link = 0;
  bool inLoop = false;  // that node made it in an iteration which the dump may not show
  bool inEarlierIteration = false;
};

// `shape` and `element` are the value's as its user sees it. None when the line does not bear them out.
std::optional<Origin> originOf(const Program& program, const Evaluation& evaluation, const Lineage& lineage,
                               std::string_view shape, std::string_view element);

// Why a lineage ends at a parameter that is neither an input nor a weight.
struct LineageEnd {
  NodeId constantAt = kNone;     // This is the call that passes a constant to it.
  bool argumentUnknown = false;  // The dump does not show what was passed to it.
};
LineageEnd endOf(const Program& program, const CallGraph& calls, const Lineage& lineage);

// The first node that does more than hand the value on, or kNone when that is not certain.
NodeId makerOf(const Program& program, const Evaluation& evaluation, const Lineage& lineage);

}  // namespace irnav
