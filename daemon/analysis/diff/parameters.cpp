#include "analysis/diff/parameters.h"

#include <algorithm>

namespace irnav {

bool isPairedWithNeighbour(const Comparison& stages, NodeId before, NodeId after) {
  const Dump& from = stages.from.dump;
  const Dump& to = stages.to.dump;
  if (from.role(before) != Role::Parameter || to.role(after) != Role::Parameter) return false;
  const NodeTraits& was = stages.from.traits.nodes[before];
  const NodeTraits& is = stages.to.traits.nodes[after];
  for (const auto name : {&NodeTraits::label, &NodeTraits::serial, &NodeTraits::id}) {
    if (!(was.*name).empty() && was.*name == is.*name) return false;
  }
  const GraphId earlierGraph = from.node(before).graph;
  const GraphId laterGraph = to.node(after).graph;
  if (was.weight || is.weight || earlierGraph == kNone || laterGraph == kNone) return false;
  const auto earlier = from.parameters(earlierGraph);
  const auto later = to.parameters(laterGraph);
  const auto own = std::ranges::lower_bound(earlier, before);
  if (earlier.size() != later.size() || own == earlier.end()) return false;
  const NodeId inItsPlace = later[own - earlier.begin()];
  // One that the graph did not have before shows that the list was changed, and has only kept its length.
  const auto isOld = [&](NodeId each) { return stages.matching.partner(each, Direction::Backward) != kNone; };
  return inItsPlace != after && stages.to.traits.nodes[inItsPlace].type == is.type && isOld(inItsPlace);
}

}  // namespace irnav
