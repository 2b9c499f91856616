// Follows a value against or with the flow of data, across graphs.
//
// A walk enters each graph through one call only, and leaves it through the same call, so that a shared
// helper does not lead to its other callers. Any later call to that graph counts as one operator over its
// arguments. That keeps the walk linear, and ends it in loops and recursion.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/flow/call_graph.h"

namespace irnav {

struct TraceOptions {
  bool down = false;
  bool all = false;  // also plumbing, returns, conditions and the order of side effects
  uint32_t depth = UINT32_MAX;
  size_t steps = SIZE_MAX;
  size_t visits = SIZE_MAX;                 // also of the nodes that are stepped over
  std::function<bool(NodeId)> endsAt = {};  // such a node is listed, but not what lies beyond it
};

struct TraceStep {
  NodeId node = kNone;
  uint32_t depth = 0;
  uint32_t parent = kNone;  // like all steps, an index into the trace; kNone for a start
  NodeId via = kNone;       // the call or Partial that passed the value between two graphs
  bool assumed = false;     // the link runs through a graph that is not in the dump, and rests on equal types
  bool cut = false;         // more lies beyond the depth or the number of steps
  std::vector<uint32_t> next = {};  // in the order of operands; those with another parent were reached before
};

// The starts, then each node once, nearest first.
using Trace = std::vector<TraceStep>;

Trace trace(const Program& program, const CallGraph& calls, std::span<const NodeId> starts,
            const TraceOptions& options, const Task& task);

// The steps that have a property while nothing beyond them has, furthest first.
std::vector<uint32_t> originsIn(const Trace& trace, const std::function<bool(NodeId)>& has);

}  // namespace irnav
