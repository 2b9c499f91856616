// Which part of a training step each node belongs to.
#pragma once

#include <vector>

#include "analysis/provenance/provenance.h"

namespace irnav {

enum class Phase : uint8_t {
  Unknown,
  Forward,
  Recomputed,  // a copy of a forward node, made for the backward pass
  Backward,
  Update,  // uses gradients and makes none, as an optimizer does
};

constexpr bool isBackwardPass(Phase phase) { return phase == Phase::Backward || phase == Phase::Recomputed; }

// By NodeId. `isCopy` is the reader's word on recomputation.
std::vector<Phase> phasesOf(const Program& program, const Provenance& provenance,
                            bool (*isCopy)(const NodeTraits&));

}  // namespace irnav
