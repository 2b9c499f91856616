#include "analysis/diff/successors.h"

namespace irnav {
namespace {

bool isLabel(const Dump& dump, NodeId node) {
  return node != kNone && dump.role(node) == Role::Declaration && dump.node(node).graph != kNone;
}

std::vector<NodeId> successorsOf(const Dump& dump, NodeId node) {
  std::vector<NodeId> labels;
  for (const Reference& reference : dump.references(node)) {
    if (reference.use == Use::Mention && isLabel(dump, dump.target(reference)))
      labels.push_back(dump.target(reference));
  }
  return labels;
}

// The later block that starts with the operation that this earlier one does, or kNone.
NodeId laterBlock(const Comparison& stages, NodeId label) {
  const Dump& before = stages.from.dump;
  NodeId first = label + 1;
  while (first < before.nodeCount() && before.role(first) == Role::Argument) ++first;
  if (first == before.nodeCount() || !isOperation(before.role(first))) return kNone;
  const std::vector<Link> links = stages.matching.links(first, Direction::Forward);
  if (links.size() != 1 || links[0].kind != Link::Kind::Pair || !links[0].sure) return kNone;
  NodeId above = links[0].to - 1;
  while (above != kNone && stages.to.dump.role(above) == Role::Argument) --above;
  return isLabel(stages.to.dump, above) ? above : kNone;
}

}  // namespace

std::optional<std::pair<NodeId, NodeId>> changedSuccessor(const Comparison& stages, NodeId from, NodeId to) {
  if (!isOperation(stages.from.dump.role(from))) return std::nullopt;
  const std::vector<NodeId> before = successorsOf(stages.from.dump, from);
  const std::vector<NodeId> after = before.empty() ? before : successorsOf(stages.to.dump, to);
  for (size_t at = 0; at < std::min(before.size(), after.size()); ++at) {
    const NodeId expected = laterBlock(stages, before[at]);
    if (expected != kNone && expected != after[at]) return std::pair(expected, after[at]);
  }
  return std::nullopt;
}

}  // namespace irnav
