// Which nodes of a stage each of its segments took over. One segment alone cannot tell: the copies of a
// shared function have one id and one source line, and only together do the segments hold each of them once.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "analysis/matching/features.h"

namespace irnav {

// What one segment may hold of the whole.
struct Share {
  GraphId home = kNone;  // the graph that it was cut from, where that is known
  bool homeIsGuessed = false;
  std::vector<NodeId> held;                      // sorted; where the dump does not decide, the likeliest
  std::vector<std::pair<NodeId, NodeId>> pairs;  // of those and its own nodes, where only one fits
  std::map<NodeId, std::vector<NodeId>> doubts;  // for such a node of the segment, all that it may be
};

class HandOver {
 public:
  // The segments in the order in which they were cut. Near-linear in the size of all.
  HandOver(const Program& whole, std::span<const Program> segments, const Task& task);

  // False only if the node is surely not in that segment.
  bool mayHold(size_t segment, const Dump& whole, NodeId node) const;

  // Makes the nodes that are elsewhere like nothing in the segment.
  void confine(size_t segment, const Dump& whole, std::vector<Features>& features) const;

  // Links the pairs that matching left free.
  void addPairs(size_t segment, const Dump& whole, const Dump& part, std::vector<Link>& links) const;

  // Makes the links that rest on a guess unsure, and adds the alternatives.
  void addDoubts(size_t segment, const Dump& whole, const Dump& part, std::vector<Link>& links) const;

  size_t memoryBytes() const;

 private:
  bool isElsewhere(const Share& share, const Dump& whole, NodeId node) const;

  std::vector<Share> shares_;
  std::vector<bool> held_;  // by any segment
};

// matchStages for the whole and one of its segments.
Matching matchSegment(const Program& whole, const Program& part, const HandOver& handOver, size_t segment,
                      const Task& task);

}  // namespace irnav
