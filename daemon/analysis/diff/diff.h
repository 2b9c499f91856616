// Finds the nodes that one stage adds to another, removes from it, and changes.
#pragma once

#include <vector>

#include "analysis/diff/changes.h"

namespace irnav {

// The lists are in text order. If a node was copied, one copy counts as that node and the others as added. If
// nodes were merged, one counts as staying and the others as removed. A graph that came or went is counted,
// and its operations are listed.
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
Diff diffStages(const Comparison& stages);

// If this is true, their diff is not empty. It is quick, since it needs neither traits nor a matching.
bool plainlyDiffer(const Dump& from, const Dump& to);

}  // namespace irnav
