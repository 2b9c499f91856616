#include "queries/common/follower.h"

#include "queries/common/nodes.h"

namespace irnav {

MatchInfo matchInfo(const Folder& folder, StageId id, const OpenStage& stage, const Match& match) {
  MatchInfo info = {
      nodeInfo(stage, match.node), match, {{stage.path(), stage.firstLine()}, folder.stages[id].name}};
  if (match.goneIn != kNone) info.goneIn = stageInfo(folder.stages[match.goneIn]);
  return info;
}

void Follower::advance(Hop hop) {
  const StagePair stages = run_->pair(stage_, hop);
  const StageId later = hop.direction == Direction::Forward ? hop.to : stage_;
  stage_ = hop.to;
  if (stages.isIdentical()) return;
  stages.cross(hop.direction, [&](const Crossing& crossing) {
    trail_.advance(crossing, hop.to, run_->folder().stages[later].name, run_->request().task);
  });
}

Listing<MatchInfo> Follower::matches() const {
  const OpenStage stage = run_->open(stage_);
  Listing<MatchInfo> matches;
  for (const Match& match : trail_.matches())
    matches.push_back(matchInfo(run_->folder(), stage_, stage, match));
  return run_->request().capped(std::move(matches));
}

}  // namespace irnav
