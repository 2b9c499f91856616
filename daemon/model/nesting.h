// Where graphs are operations that hold one another, as modules and functions do, a run is one tree that
// evolves: each stage shows one subtree, and replaces what stood there. A path is a graph's place in it.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/dump.h"

namespace irnav {

// What a graph is known by among its siblings. The dialect does not count, since a lowering changes it.
Hash nestingKey(std::string_view op, std::string_view symbol);

// `ordinal` counts the earlier siblings with that key.
constexpr Hash pathInside(Hash outer, Hash key, uint32_t ordinal) { return mix(outer, key, ordinal); }

// The nodes from `first` up to, but not including, `end`.
struct NodeRange {
  NodeId first = 0;
  NodeId end = 0;

  bool holds(NodeId node) const { return first <= node && node < end; }
};

// A graph's header, and all that it holds at any depth.
NodeRange nodesUnder(const Dump& dump, GraphId graph);

Hash nestingKey(const Dump& dump, GraphId graph);

// The paths of all graphs of a stage whose first graph stands at `root`.
class GraphPaths {
 public:
  GraphPaths(const Dump& dump, Hash root);

  Hash of(GraphId graph) const { return paths_[graph]; }
  GraphId find(Hash path) const;  // kNone if no graph stands there
  size_t memoryBytes() const;

 private:
  std::vector<Hash> paths_;
  std::unordered_map<Hash, GraphId> graphs_;
};

}  // namespace irnav
