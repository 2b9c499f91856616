// A compiler may cut one stage, the "whole", into several "segments", as MindSpore cuts a program into kernel
// graphs. The hand-over says which nodes each segment took over. One segment alone cannot tell: the copies of
// a shared function have one id and one source line, and only together do the segments hold each of them
// once.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "analysis/matching/features.h"

namespace irnav {

// A share is the part of the whole that one segment may hold.
struct Share {
  GraphId home = kNone;  // the graph that it was cut from, where that is known
  bool homeIsGuessed = false;
  // The nodes of the whole that it holds, sorted. Where the dump does not decide, these are the likeliest.
  std::vector<NodeId> held;
  // A held node and the segment's own node, for each own node that only one held node fits.
  std::vector<std::pair<NodeId, NodeId>> pairs;
  // For each own node that the dump leaves undecided, all the nodes of the whole that it may be.
  std::map<NodeId, std::vector<NodeId>> doubts;
};

class HandOver {
 public:
  // The segments must be in the order in which they were cut. The work is near-linear in their total size.
  HandOver(const Program& whole, std::span<const Program> segments, const Task& task);

  // This is false only if the node is surely not in that segment.
  bool mayHold(size_t segment, const Dump& whole, NodeId node) const;

  // Changes the features of the nodes that other segments hold, so that nothing in this segment matches them.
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

// Does what matchStages does, for the whole and one of its segments.
Matching matchSegment(const Program& whole, const Program& part, const HandOver& handOver, size_t segment,
                      const Task& task);

}  // namespace irnav
