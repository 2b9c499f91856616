// Finds where two runs of a graph begin to give other values. docs/tensors.md has the rules and the
// tolerances.
#pragma once

#include <optional>

#include "analysis/tensors/pairs.h"

namespace irnav {

// What rounding may do to a result of this type when the operands are equal bit for bit.
double toleranceOf(Scalar type);

struct Divergence {
  enum class Kind : uint8_t {
    Kernel,  // Its operands agree.
    Weight,  // With this kind and the next four, the operand at `slot` differs.
    Input,
    Constant,
    Rewired,   // It comes from another kernel than in the good run.
    Upstream,  // It comes from a kernel that was not dumped.
    Added,  // The kernel has no partner, and `good` is the one whose result its reader gets in the good run.
    Drift,  // Rounding has grown past the tolerance.
  };
  Kind kind = Kind::Kernel;
  CallId bad = kNone;
  CallId good = kNone;
  uint32_t slot = kNone;
  TensorPair tensors = {kNone, kNone};  // the results that differ most
  double tolerance = 0;
  bool isBeyond = true;  // If not, an operand differs but the results are within the tolerance.
};

// What the comparison has seen so far, in all earlier runs of any graph.
struct Agreement {
  std::optional<double> setTolerance;
  double tolerance = 0;  // the loosest that a result has needed
  double largestError = 0;
  size_t compared = 0;
  size_t identical = 0;
  size_t unpaired = 0;
  size_t healed = 0;            // These differed, and later kernels agreed again.
  CallId firstInexact = kNone;  // in the latest run
};

// The first real divergence comes first, and consequences are left out.
std::vector<Divergence> divergencesOf(const PairedRuns& runs, Agreement& agreement);

}  // namespace irnav
