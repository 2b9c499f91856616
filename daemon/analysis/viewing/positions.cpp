#include "analysis/viewing/positions.h"

#include <algorithm>

namespace irnav {

uint32_t lastLineOf(const Dump& dump, NodeId id) {
  const Node node = dump.node(id);
  if (node.role != Role::Graph || node.graph == kNone) return node.lastLine;
  return std::max(node.lastLine, dump.graph(node.graph).lastLine);
}

std::vector<uint32_t> nestingDepths(const Dump& dump) {
  std::vector<uint32_t> depths;
  std::vector<uint32_t> openUntil;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const bool isGraph = dump.role(id) == Role::Graph;
    // In `} else {`, one graph starts on the line where another ends.
    const uint32_t line = dump.node(id).line + (isGraph ? 1 : 0);
    while (!openUntil.empty() && openUntil.back() < line) openUntil.pop_back();
    depths.push_back(static_cast<uint32_t>(openUntil.size()));
    if (isGraph) openUntil.push_back(lastLineOf(dump, id));
  }
  return depths;
}

uint32_t statementStart(const Dump& dump, uint32_t line) {
  const NodeId after = dump.firstNodeNot([&](const Node& node) { return node.firstLine() <= line; });
  if (after == 0) return 1;
  const Node above = dump.node(after - 1);
  if (above.role == Role::Parameter && above.graph != kNone) {
    const NodeId header = dump.graph(above.graph).header;
    if (header != kNone && dump.node(header).line <= line) return dump.node(header).firstLine();
  }
  return above.firstLine();
}

GraphId mainGraphOf(const Dump& dump) {
  GraphId chosen = dump.entry();
  for (GraphId id = 0; id < dump.graphs().size() && dump.entry() == kNone; ++id) {
    if (chosen == kNone || dump.body(id).size() > dump.body(chosen).size()) chosen = id;
  }
  return chosen;
}

GraphId graphAround(const Dump& dump, uint32_t line) {
  GraphId around = dump.entry();
  for (GraphId id = 0; id < dump.graphs().size(); ++id) {
    const Graph& graph = dump.graph(id);
    if (graph.header != kNone && dump.node(graph.header).line <= line && line <= graph.lastLine) around = id;
  }
  return around;
}

NodeId headerOf(const Dump& dump, GraphId graph) { return graph == kNone ? kNone : dump.graph(graph).header; }

}  // namespace irnav
