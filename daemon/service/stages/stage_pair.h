// Two stages side by side. Their matching and their diff are made at first use, and kept for each pair of
// distinct contents.
#pragma once

#include <memory>

#include "analysis/diff/diff.h"
#include "analysis/matching/hand_over.h"
#include "analysis/matching/relatives.h"
#include "service/request.h"

namespace irnav {

// The later stage as one of the segments that the earlier one was cut into.
struct Segment {
  std::shared_ptr<const HandOver> handOver;  // null if it is none, or the only one
  size_t index = 0;
  Hash key = 0;  // of the contents of all the segments, and the index
};

class StagePair {
 public:
  StagePair(Request& request, OpenStage from, OpenStage to, Kinship kinship, Segment segment = {});

  const OpenStage& from() const { return from_; }
  const OpenStage& to() const { return to_; }
  const OpenStage& end(Direction direction) const { return direction == Direction::Forward ? to_ : from_; }
  const OpenStage& start(Direction direction) const { return direction == Direction::Forward ? from_ : to_; }

  bool isIdentical() const { return from_.contentId() == to_.contentId(); }
  bool differs() const;
  const Matching& matching() const;
  const Diff& diff() const;

  Changes changes(const Link& link) const;
  std::vector<std::string> details(const Link& link) const;
  std::vector<NodeId> lookAlikes(NodeId node, Direction direction) const;
  Survivor nearestSurvivor(NodeId node, Direction direction) const;

 private:
  Hash keyFor(std::string_view what) const;

  Request* request_;
  OpenStage from_;
  OpenStage to_;
  Kinship kinship_;
  Segment segment_;
  mutable std::shared_ptr<const Matching> matching_;
  mutable std::shared_ptr<const Diff> diff_;
};

}  // namespace irnav
