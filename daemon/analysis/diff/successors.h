// Finds out whether a branch leads elsewhere than before. Labels are renumbered, so a block is known by how
// it starts.
#pragma once

#include <optional>
#include <utility>

#include "analysis/diff/changes.h"

namespace irnav {

// Looks for the first successor that is provably another block now. It gives the old block and the new one,
// both as nodes of the later stage.
std::optional<std::pair<NodeId, NodeId>> changedSuccessor(const Comparison& stages, NodeId from, NodeId to);

}  // namespace irnav
