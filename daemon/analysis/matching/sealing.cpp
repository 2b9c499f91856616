#include "analysis/matching/sealing.h"

#include <unordered_map>

namespace irnav {
namespace {

using SealedCalls = std::unordered_map<Hash, std::vector<NodeId>>;  // by the name of their graph

SealedCalls sealedCallsOf(const Program& program) {
  SealedCalls calls;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    const NodeTraits& traits = program.traits.nodes[node];
    if (traits.sealedCall) calls[traits.label.hash()].push_back(node);
  }
  return calls;
}

Hash printedNameOf(const Program& program, NodeId header) {
  return header != kNone && program.dump.role(header) == Role::Graph
             ? program.traits.nodes[header].debugName.hash()
             : 0;
}

}  // namespace

bool sealsCalls(const Program& from, const Program& to) {
  const SealedCalls calls = sealedCallsOf(to);
  return !calls.empty() && std::ranges::any_of(from.dump.graphs(), [&](const Graph& graph) {
    return calls.contains(printedNameOf(from, graph.header));
  });
}

void anchorSealedCalls(Pairing& pairing) {
  Classes byGraph;
  for (const size_t side : kSides) {
    const Program& program = pairing.view(side).program();
    for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
      const NodeTraits& traits = program.traits.nodes[node];
      const bool isPartial = program.dump.role(node) == Role::Partial;
      if (side == kTo && traits.sealedCall) byGraph.add(side, node, traits.label.hash());
      if (side == kFrom && (isPartial || program.dump.role(node) == Role::Call))
        byGraph.add(
            side, node,
            printedNameOf(program, isPartial ? program.dump.operand(node, 0) : program.dump.callee(node)));
    }
  }
  byGraph.forEach([&](Classes::Members from, Classes::Members to) {
    if (from.size() == 1 && to.size() == 1) pairing.link(from[0], to[0], Rule::SealedCall);
  });
}

void attachSealedBodies(const Program& from, const Program& to, Ledger& ledger) {
  const SealedCalls calls = sealedCallsOf(to);
  for (GraphId graph = 0; graph < from.dump.graphs().size(); ++graph) {
    const NodeId header = from.dump.graph(graph).header;
    const auto sealed = calls.find(printedNameOf(from, header));
    if (sealed == calls.end() || ledger.isLinked(kFrom, header)) continue;
    for (const NodeId node : from.dump.body(graph)) {
      if (ledger.isLinked(kFrom, node)) continue;
      for (const NodeId call : sealed->second) ledger.add(node, call, Rule::SealedBody, true);
    }
    for (const NodeId call : sealed->second) ledger.addStandIn(header, call, true, Rule::SealedBody);
  }
}

}  // namespace irnav
