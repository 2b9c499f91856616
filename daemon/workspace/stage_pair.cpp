#include "workspace/stage_pair.h"

#include "analysis/following/routes.h"
#include "analysis/matching/regions/match_regions.h"
#include "support/error.h"

namespace irnav {

std::map<StageId, Segment> segmentsOf(Workspace& workspace, const Folder& folder, StageId from,
                                      const OpenStage& whole, const Task& task) {
  const std::vector<StageId> branches = exitsOf(folder, from, Direction::Forward).branches;
  if (branches.size() < 2) return {};
  Hash key = mix(hashOf("hand-over"), whole.contentId());
  std::map<StageId, Segment> segments;
  std::vector<std::pair<StageId, OpenStage>> parts;
  for (const StageId branch : branches) {
    segments[branch] = {};
    try {
      parts.emplace_back(branch, workspace.open(folder.stages[branch], task));
      key = mix(key, parts.back().second.contentId());
    } catch (const Error&) {
      task.checkpoint();
    }
  }
  const auto handOver = workspace.remember<HandOver>(key, task, [&] {
    std::vector<Program> programs;
    programs.reserve(parts.size());
    for (const auto& [branch, stage] : parts) programs.push_back(stage.program());
    return HandOver(whole.program(), programs, task);
  });
  for (size_t at = 0; at < parts.size(); ++at) segments[parts[at].first] = {handOver, at, mix(key, at)};
  return segments;
}

StagePair::StagePair(Workspace& workspace, const Task& task, OpenStage from, OpenStage to, Kinship kinship,
                     Segment segment, CommonPart common)
    : workspace_(&workspace),
      task_(&task),
      from_(std::move(from)),
      to_(std::move(to)),
      kinship_(kinship),
      segment_(std::move(segment)),
      common_(std::move(common)) {}

bool StagePair::isIdentical() const {
  if (from_.contentId() == to_.contentId()) return true;
  if (!common_.isKnown || common_.isPartial) return false;
  // Most passes change nothing, but each dump names its pass above its first node.
  const auto body = [](const OpenStage& stage) {
    return stage.source().slice(stage.dump().node(0).begin, stage.source().size());
  };
  const Dump& before = from_.dump();
  const Dump& after = to_.dump();
  if (!isIdentical_) {
    isIdentical_ = before.nodeCount() == after.nodeCount() && before.nodeCount() > 0 &&
                   body(from_).size() == body(to_).size() && body(from_).digest() == body(to_).digest();
  }
  return *isIdentical_;
}

Hash StagePair::keyFor(std::string_view what) const {
  return mix(hashOf(what), from_.contentId(), to_.contentId(), static_cast<Hash>(kinship_), segment_.key,
             common_.key());
}

const Matching& StagePair::matching() const {
  static const Matching kIdentical(Evidence::Identical);
  if (isIdentical()) return kIdentical;
  if (matching_) return *matching_;
  matching_ = workspace_->remember<Matching>(keyFor("matching"), *task_, [&] {
    parallelFor(2, *task_, [&](size_t side) { (side == 0 ? from_ : to_).traits(); });
    if (segment_.handOver)
      return matchSegment(from_.program(), to_.program(), *segment_.handOver, segment_.index, *task_);
    if (!from_.traits().crafts.empty() && !to_.traits().crafts.empty())
      return matchRegions(from_.program(), to_.program(), kinship_, common_, *task_);
    return matchStages(from_.program(), to_.program(), kinship_, *task_);
  });
  return *matching_;
}

const Diff& StagePair::diff() const {
  static const Diff kEmpty;
  if (isIdentical()) return kEmpty;
  if (diff_) return *diff_;
  diff_ = workspace_->remember<Diff>(keyFor("diff"), *task_, [&] {
    return compare([&](const Comparison& stages) { return diffStages(stages); });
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
