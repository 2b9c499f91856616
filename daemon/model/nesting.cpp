#include "model/nesting.h"

namespace irnav {

Hash nestingKey(std::string_view op, std::string_view symbol) {
  return mix(hashOf(op.substr(op.rfind('.') + 1)), hashOf(symbol));
}

Hash nestingKey(const Dump& dump, GraphId graph) {
  const NodeId header = dump.graph(graph).header;
  return header == kNone ? 0 : nestingKey(dump.op(header).text(), dump.name(header).text());
}

NodeRange nodesUnder(const Dump& dump, GraphId graph) {
  const NodeId header = dump.graph(graph).header;
  if (header == kNone) return {0, dump.nodeCount()};
  const uint32_t end = dump.node(header).end;
  return {header, dump.firstNodeNot([&](const Node& node) { return node.begin < end; })};
}

GraphPaths::GraphPaths(const Dump& dump, Hash root) {
  std::unordered_map<Hash, uint32_t> siblings;
  for (GraphId graph = 0; graph < dump.graphs().size(); ++graph) {
    const GraphId parent = dump.graph(graph).parent;
    const Hash outer = parent < graph ? paths_[parent] : root;
    const Hash key = nestingKey(dump, graph);
    paths_.push_back(graph == 0 ? root : pathInside(outer, key, siblings[mix(outer, key)]++));
    graphs_.emplace(paths_.back(), graph);
  }
}

GraphId GraphPaths::find(Hash path) const {
  const auto found = graphs_.find(path);
  return found == graphs_.end() ? kNone : found->second;
}

size_t GraphPaths::memoryBytes() const {
  constexpr size_t kBytesPerGraph = 56;
  return sizeof(GraphPaths) + paths_.size() * kBytesPerGraph;
}

}  // namespace irnav
