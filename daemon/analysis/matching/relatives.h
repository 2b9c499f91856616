// What to offer for a node that has no counterpart.
#pragma once

#include <vector>

#include "analysis/matching/matching.h"

namespace irnav {

// One step between two matched stages. `here` holds the node that is asked about.
struct Crossing {
  const Program& here;
  const Program& there;
  const Matching& matching;
  Direction direction;
};

// Unexplained nodes over there that could be this one: nothing tells them from it, nor from each other.
std::vector<NodeId> lookAlikes(const Crossing& crossing, NodeId node);

struct Survivor {
  enum class Kind : uint8_t { ForwardNode, Operand, User, Content, Neighbour, Graph };
  NodeId node = kNone;  // over there; kNone only if that stage has no nodes
  Kind kind = Kind::Graph;
};

// The counterpart of the nearest node that has one.
Survivor nearestSurvivor(const Crossing& crossing, NodeId node, const Task& task);

}  // namespace irnav
