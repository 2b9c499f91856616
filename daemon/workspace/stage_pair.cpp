#include "workspace/stage_pair.h"

namespace irnav {

StagePair::StagePair(Workspace& workspace, const Task& task, OpenStage from, OpenStage to, Kinship kinship,
                     Segment segment)
    : workspace_(&workspace),
      task_(&task),
      from_(std::move(from)),
      to_(std::move(to)),
      kinship_(kinship),
      segment_(std::move(segment)) {}

Hash StagePair::keyFor(std::string_view what) const {
  return mix(hashOf(what), from_.contentId(), to_.contentId(), static_cast<Hash>(kinship_), segment_.key);
}

const Matching& StagePair::matching() const {
  static const Matching kIdentical(Evidence::Identical);
  if (isIdentical()) return kIdentical;
  if (matching_) return *matching_;
  matching_ = workspace_->remember<Matching>(keyFor("matching"), *task_, [&] {
    parallelFor(2, *task_, [&](size_t side) { (side == 0 ? from_ : to_).traits(); });
    if (segment_.handOver)
      return matchSegment(from_.program(), to_.program(), *segment_.handOver, segment_.index, *task_);
    return matchStages(from_.program(), to_.program(), kinship_, *task_);
  });
  return *matching_;
}

const Diff& StagePair::diff() const {
  static const Diff kEmpty;
  if (isIdentical()) return kEmpty;
  if (diff_) return *diff_;
  diff_ = workspace_->remember<Diff>(keyFor("diff"), *task_, [&] {
    return compare([&](const Comparison& stages) { return diffStages(stages, kinship_); });
  });
  return *diff_;
}

bool StagePair::differs() const {
  return (kinship_ != Kinship::Excerpt && plainlyDiffer(from_.dump(), to_.dump())) || !diff().empty();
}

std::vector<NodeId> StagePair::lookAlikes(NodeId node, Direction direction) const {
  return cross(direction, [&](const Crossing& crossing) { return irnav::lookAlikes(crossing, node); });
}

}  // namespace irnav
