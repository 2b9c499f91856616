// Finds where the NaNs and infinities of one run of a graph begin, and tells causes from masks.
// docs/tensors.md has the rules.
#pragma once

#include <functional>
#include <set>

#include "analysis/tensors/graph_run.h"

namespace irnav {

struct NonfiniteOrigin {
  enum class Kind : uint8_t {
    Computed,  // from finite operands
    FromMask,  // from finite operands and the infinities of a mask
    Constant,  // With this kind and those below, an operand brings it.
    Weight,
    Input,
    Upstream,  // from a kernel that was not dumped
  };
  enum class Fate : uint8_t {
    Spreads,   // to a result of the graph, a weight, or a kernel that was not dumped
    Absorbed,  // by kernels whose results are finite
    Mask,      // Likewise, and it looks intended.
  };
  Kind kind = Kind::Computed;
  Fate fate = Fate::Absorbed;
  CallId call = kNone;
  uint32_t slot = kNone;  // of the operand that brings it, or that is the mask
  TensorId tensor = kNone;
};

struct TensorSpecials {
  std::span<const Specials> byTensor;
  std::function<bool(TensorId)> hasNoFiniteValue;

  Specials of(TensorId tensor) const { return tensor == kNone ? Specials() : byTensor[tensor]; }
};

// What the earlier runs of a graph have shown. Its sets hold kernels and parameters.
struct GraphHabits {
  bool hasRun = false;
  std::set<NodeId> masks;
  std::set<NodeId> absorbed;
};

// The likeliest cause comes first, and masks last. It adds to `habits`.
std::vector<NonfiniteOrigin> nonfiniteOrigins(const GraphRun& run, const TensorSpecials& specials,
                                              GraphHabits& habits);

struct Spread {
  size_t kernels = 0;  // after the first, whose results are not finite
  bool isReturned = false;
  std::vector<NodeId> weights;
  CallId absorber = kNone;  // the first that reads it and has finite results
};
Spread spreadOf(const GraphRun& run, const TensorSpecials& specials, const NonfiniteOrigin& origin);

}  // namespace irnav
