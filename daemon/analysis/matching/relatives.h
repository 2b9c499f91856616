// Finds something to offer for a node that has no counterpart in the other stage.
#pragma once

#include <vector>

#include "analysis/matching/matching.h"

namespace irnav {

// A crossing is one step between two matched stages. `here` holds the node that is asked about.
struct Crossing {
  const Program& here;
  const Program& there;
  const Matching& matching;
  Direction direction;
};

// Gives the nodes of the other stage that have no link and could be this one, since nothing tells them apart.
std::vector<NodeId> lookAlikes(const Crossing& crossing, NodeId node);

struct Survivor {
  enum class Kind : uint8_t { ForwardNode, Operand, User, Content, Neighbour, Graph };
  NodeId node = kNone;  // over there; kNone only if that stage has no nodes
  Kind kind = Kind::Graph;
};

// Finds the nearest node that has a counterpart, and gives that counterpart.
Survivor nearestSurvivor(const Crossing& crossing, NodeId node, const Task& task);

}  // namespace irnav
