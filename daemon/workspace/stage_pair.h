// Two stages side by side. Their matching and their diff are made at first use, and kept for each pair of
// distinct contents.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "analysis/diff/diff.h"
#include "analysis/matching/hand_over.h"
#include "analysis/matching/relatives.h"
#include "workspace/workspace.h"

namespace irnav {

// A compiler may cut a graph into several that go on separately, such as kernel graphs. Each is a segment.
struct Segment {
  std::shared_ptr<const HandOver> handOver;  // null if it is none, or the only one
  size_t index = 0;
  Hash key = 0;  // of the contents of all the segments, and the index
};

// The segments that `whole`, the stage `from`, was cut into, by their first stages. There are none unless
// there are several. One that cannot be read is left out, since it would only help to tell look-alikes apart.
std::map<StageId, Segment> segmentsOf(Workspace& workspace, const Folder& folder, StageId from,
                                      const OpenStage& whole, const Task& task);

class StagePair {
 public:
  StagePair(Workspace& workspace, const Task& task, OpenStage from, OpenStage to, Kinship kinship,
            Segment segment = {}, CommonPart common = {});

  const OpenStage& from() const { return from_; }
  const OpenStage& to() const { return to_; }
  const OpenStage& end(Direction direction) const { return direction == Direction::Forward ? to_ : from_; }
  const OpenStage& start(Direction direction) const { return direction == Direction::Forward ? from_ : to_; }

  bool isIdentical() const;  // Then each node has the same number in both.
  bool differs() const;
  const Matching& matching() const;
  const Diff& diff() const;

  // Calls `use` with what the functions of analysis/ take, which holds references and so cannot be returned.
  template <typename Use>
  auto compare(const Use& use) const {
    const Matching& links = matching();  // It comes first, since it reads both sides' traits at once.
    const auto written = [this](Direction side, const Reference& name) { return end(side).written(name); };
    return use(Comparison{from_.program(), to_.program(), links, written});
  }
  template <typename Use>
  auto cross(Direction direction, const Use& use) const {
    const Matching& links = matching();
    return use(Crossing{start(direction).program(), end(direction).program(), links, direction});
  }
  std::vector<NodeId> lookAlikes(NodeId node, Direction direction) const;

  // A key to remember something about this pair by.
  Hash keyFor(std::string_view what) const;

 private:
  Workspace* workspace_;
  const Task* task_;
  OpenStage from_;
  OpenStage to_;
  Kinship kinship_;
  Segment segment_;
  CommonPart common_;
  mutable std::optional<bool> isIdentical_;
  mutable std::shared_ptr<const Matching> matching_;
  mutable std::shared_ptr<const Diff> diff_;
};

}  // namespace irnav
