// A failure dump says that a step was inside a graph, but not how its arguments got there. Frames that the
// compiler does not print may have packed, unpacked or reordered them, so only what the types bear out
// counts.
#pragma once

#include <vector>

#include "analysis/flow/call_graph.h"

namespace irnav {

// Whether the graph is named after what the call looked up: deprecated_tensor_sum for x.sum.
bool bearsCalledName(const Program& program, NodeId call, GraphId graph);

// For some or none of the graph's parameters.
std::vector<CallGraph::Binding> inferBindings(const Program& program, NodeId call, GraphId graph);

}  // namespace irnav
