#include "analysis/matching/same_graph.h"

#include <algorithm>

namespace irnav {
namespace {

bool sameReferences(const Dump& from, const Dump& to) {
  return std::ranges::equal(from.references(), to.references(), [&](const Reference& a, const Reference& b) {
    if (a.use != b.use || a.slot != b.slot || from.target(a) != to.target(b)) return false;
    return from.target(a) != kNone || std::ranges::equal(from.targets(a), to.targets(b));
  });
}

std::vector<Hash> ownHashes(const Dump& dump, const std::vector<Features>& features) {
  std::vector<Hash> hashes;
  hashes.reserve(features.size());
  for (const Features& own : features) {
    const bool isGraph = own.role == Role::Graph;
    hashes.push_back(
        mix(own.op, own.type, isGraph ? 0 : own.attributes, isGraph || own.weight ? own.label : 0));
  }
  for (GraphId graph = 0; graph < dump.graphs().size(); ++graph) {
    if (graph == dump.entry()) continue;  // its parameters are not bound by place
    Hash place = 0;
    for (const NodeId parameter : dump.parameters(graph)) hashes[parameter] = mix(hashes[parameter], ++place);
  }
  return hashes;
}

}  // namespace

bool samePositions(const Program& from, const Program& to, Kinship kinship) {
  if (from.dump.nodeCount() != to.dump.nodeCount() || !sameReferences(from.dump, to.dump)) return false;
  for (NodeId node = 0; node < from.dump.nodeCount(); ++node) {
    const NodeTraits& before = from.traits.nodes[node];
    const NodeTraits& after = to.traits.nodes[node];
    if (from.dump.op(node) != to.dump.op(node) || from.dump.role(node) != to.dump.role(node) ||
        from.dump.references(node).size() != to.dump.references(node).size() ||
        !std::ranges::equal(from.traits.constants(node), to.traits.constants(node))) {
      return false;
    }
    // Twins may have changed places.
    const bool isName = from.dump.role(node) == Role::Parameter || from.dump.role(node) == Role::Graph;
    if (isName && disagree(before.label.hash(), after.label.hash())) return false;
    const bool isSameGraph =
        kinship != Kinship::OtherRun && from.dump.role(node) == Role::Graph &&
        (from.dump.graphs().size() == 1 || agree(before.serial.hash(), after.serial.hash()));
    if (from.traits.constants(node).empty() && before.attributes != after.attributes && !isSameGraph)
      return false;
    if (kinship != Kinship::OtherRun && disagree(before.id.hash(), after.id.hash())) return false;
  }
  return true;
}

std::vector<Hash> structureOf(const View& printed) {
  const Dump& dump = printed.program().dump;
  const std::vector<Hash> own = ownHashes(dump, printed.featuresByNode());
  const auto isLocal = [&](NodeId operand, NodeId user) {
    return operand < user && dump.node(operand).graph == dump.node(user).graph;
  };
  std::vector<Hash> hashes = own;
  for (NodeId node = 0; node < hashes.size(); ++node) {
    for (const Edge& edge : printed.edges(node)) {
      const Hash operand =
          edge.item == kNone ? edge.constant : (isLocal(edge.item, node) ? hashes : own)[edge.item];
      hashes[node] = mix(hashes[node], operand);
    }
  }
  std::vector<Hash> users(hashes.size());
  for (auto node = static_cast<NodeId>(hashes.size()); node-- > 0;) {
    hashes[node] = mix(hashes[node], users[node]);
    const auto edges = printed.edges(node);
    for (size_t at = 0; at < edges.size(); ++at) {
      if (edges[at].item != kNone && isLocal(edges[at].item, node))
        users[edges[at].item] += mix(hashes[node], at);
    }
  }
  return hashes;
}

}  // namespace irnav
