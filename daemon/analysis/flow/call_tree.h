// What one graph calls, with the parts of its loops and branches unfolded.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/flow/call_graph.h"

namespace irnav {

struct CallLink {
  NodeId site = kNone;
  GraphId graph = kNone;  // the one that is called
  bool called = true;     // false where it is only handed on as a value
  uint32_t depth = 1;
  bool again = false;  // listed above already, or where the tree started
  bool cut = false;    // it has callees beyond the depth
};

std::vector<CallLink> callersOf(const Dump& dump, const CallGraph& calls, GraphId graph);

// Depth first. Callees down to `depth` are unfolded, and so are loops and branches at any depth.
std::vector<CallLink> callTreeOf(const Dump& dump, const CallGraph& calls, GraphId graph, uint32_t depth);

// "loop head", "loop body", "loop exit", "then", "else", "after", "forward", "backward", or empty.
std::string_view partPlayedBy(const Dump& dump, const CallGraph& calls, GraphId graph);

}  // namespace irnav
