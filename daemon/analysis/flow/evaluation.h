// What the stack of a failed evaluation says about the graphs on it.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "analysis/flow/call_graph.h"

namespace irnav {

class Evaluation {
 public:
  Evaluation(const Program& program, const CallGraph& calls);

  // From 1 for the outermost step; 0 for a node that is not on the stack.
  size_t rankOf(NodeId node) const;

  // A graph that is on the stack several times is printed once, with the types of the first time.
  bool showsFirstIteration(NodeId node) const;
  bool isLoopVariable(NodeId node) const;

 private:
  void addLoop(const CallGraph& calls, GraphId head, NodeId backEdge);

  const Dump& dump_;
  std::unordered_map<NodeId, size_t> ranks_;
  std::unordered_set<GraphId> heads_;
  std::unordered_set<GraphId> bodies_;
};

}  // namespace irnav
