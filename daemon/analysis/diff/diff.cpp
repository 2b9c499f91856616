#include "analysis/diff/diff.h"

namespace irnav {
namespace {

// Lists the nodes without a partner, and gives the number of such graphs.
uint32_t listUnpaired(const Dump& dump, const Matching& matching, Direction direction,
                      std::vector<NodeId>& nodes) {
  const auto isPaired = [&](NodeId node) {
    return node != kNone && matching.partner(node, direction) != kNone;
  };
  uint32_t graphs = 0;
  const NodeRange compared = matching.compared(dump, direction);
  for (NodeId id = compared.first; id < compared.end; ++id) {
    if (isPaired(id) || dump.originalOf(id) != id) continue;
    const Node node = dump.node(id);
    const bool graphStays = node.graph != kNone && isPaired(dump.graph(node.graph).header);
    if (node.role == Role::Graph) ++graphs;
    const bool changesSignature = node.role == Role::Parameter && (graphStays || node.graph == dump.entry());
    if (node.isOperation() || changesSignature) nodes.push_back(id);
  }
  return graphs;
}

}  // namespace

size_t Diff::memoryBytes() const {
  return sizeof(Diff) + (added.capacity() + removed.capacity()) * sizeof(NodeId) +
         changed.capacity() * sizeof(Changed);
}

Diff diffStages(const Comparison& stages) {
  Diff diff;
  diff.graphsRemoved = listUnpaired(stages.from.dump, stages.matching, Direction::Forward, diff.removed);
  diff.graphsAdded = listUnpaired(stages.to.dump, stages.matching, Direction::Backward, diff.added);
  const NodeRange compared = stages.matching.compared(stages.to.dump, Direction::Backward);
  for (NodeId to = compared.first; to < compared.end; ++to) {
    if (stages.to.dump.originalOf(to) != to) continue;
    const NodeId from = stages.matching.partner(to, Direction::Backward);
    // A graph has something to change only where it is an operation too, as a function is.
    const Role role = stages.to.dump.role(to);
    if (from == kNone || role == Role::Declaration || (role == Role::Graph && stages.to.dump.op(to).empty()))
      continue;
    if (const Changes what = changesBetween(stages, from, to); !what.empty())
      diff.changed.push_back({from, to, what});
  }
  return diff;
}

bool plainlyDiffer(const Dump& from, const Dump& to) { return from.operationCount() != to.operationCount(); }

}  // namespace irnav
