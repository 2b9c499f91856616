// Whether a branch leads elsewhere than before. Labels are renumbered, so a block is known by how it starts.
#pragma once

#include <optional>
#include <utility>

#include "analysis/diff/changes.h"

namespace irnav {

// For the first successor that is provably another block now: the old one and the new, both in the later
// stage.
std::optional<std::pair<NodeId, NodeId>> changedSuccessor(const Comparison& stages, NodeId from, NodeId to);

}  // namespace irnav
