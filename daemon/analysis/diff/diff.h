// The nodes that one stage adds to another, removes from it, and changes.
#pragma once

#include <vector>

#include "analysis/diff/changes.h"

namespace irnav {

// All in text order. Of several copies of a node, one is that node and the others are added; likewise for
// merged ones. A graph that came or went shows as its operations, and is counted.
struct Diff {
  struct Changed {
    NodeId from = kNone;
    NodeId to = kNone;
    Changes what;
  };
  std::vector<NodeId> added;
  std::vector<NodeId> removed;
  std::vector<Changed> changed;
  uint32_t graphsAdded = 0;
  uint32_t graphsRemoved = 0;

  bool empty() const { return added.empty() && removed.empty() && changed.empty(); }
  size_t memoryBytes() const;
};

// Against an excerpt, the graphs that it leaves out do not count.
Diff diffStages(const Comparison& stages, Kinship kinship);

// True only if their diff is not empty. Needs no traits and no matching.
bool plainlyDiffer(const Dump& from, const Dump& to);

}  // namespace irnav
