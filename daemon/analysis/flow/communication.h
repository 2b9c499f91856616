// The operators that a collective joins.
#pragma once

#include <functional>
#include <vector>

#include "analysis/flow/call_graph.h"

namespace irnav {

// The nearest nodes up- or downstream that are `sharded`, looking past the reshaping, slicing and further
// collectives that a redistribution is made of. Without any, whatever else ends that stretch.
std::vector<NodeId> joinedBy(const Program& program, const CallGraph& calls, NodeId collective, bool down,
                             const std::function<bool(NodeId)>& sharded, const Task& task);

}  // namespace irnav
