#include "service/stages/stage_pair.h"

namespace irnav {

StagePair::StagePair(Request& request, OpenStage from, OpenStage to, Kinship kinship, Segment segment)
    : request_(&request),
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
  matching_ = request_->workspace.remember<Matching>(keyFor("matching"), request_->task, [&] {
    parallelFor(2, request_->task, [&](size_t side) { (side == 0 ? from_ : to_).traits(); });
    if (segment_.handOver)
      return matchSegment(from_.program(), to_.program(), *segment_.handOver, segment_.index, request_->task);
    return matchStages(from_.program(), to_.program(), kinship_, request_->task);
  });
  return *matching_;
}

const Diff& StagePair::diff() const {
  static const Diff kEmpty;
  if (isIdentical()) return kEmpty;
  if (diff_) return *diff_;
  diff_ = request_->workspace.remember<Diff>(keyFor("diff"), request_->task, [&] {
    const Matching& links = matching();
    return diffStages({from_.program(), to_.program(), links}, kinship_);
  });
  return *diff_;
}

bool StagePair::differs() const {
  return (kinship_ != Kinship::Excerpt && plainlyDiffer(from_.dump(), to_.dump())) || !diff().empty();
}

Changes StagePair::changes(const Link& link) const {
  if (isIdentical()) return {};
  return changesBetween({from_.program(), to_.program(), matching()}, link.from, link.to);
}

std::vector<std::string> StagePair::details(const Link& link) const {
  if (isIdentical()) return {};
  return spellOutChanges({from_.program(), to_.program(), matching()}, link.from, link.to);
}

std::vector<NodeId> StagePair::lookAlikes(NodeId node, Direction direction) const {
  return irnav::lookAlikes({start(direction).program(), end(direction).program(), matching(), direction},
                           node);
}

Survivor StagePair::nearestSurvivor(NodeId node, Direction direction) const {
  return irnav::nearestSurvivor({start(direction).program(), end(direction).program(), matching(), direction},
                                node, request_->task);
}

}  // namespace irnav
