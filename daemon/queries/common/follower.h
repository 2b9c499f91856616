// Takes a trail through the stages of an open run, and makes an answer of where it stands.
#pragma once

#include "analysis/following/trail.h"
#include "queries/common/open_run.h"

namespace irnav {

struct MatchInfo : NodeInfo {
  Match match = {};
  StageInfo stage = {};
  std::optional<StageInfo> goneIn = {};
};
MatchInfo matchInfo(const Folder& folder, StageId id, const OpenStage& stage, const Match& match);

class Follower {
 public:
  Follower(OpenRun& run, StageId stage, const std::vector<NodeId>& nodes)
      : run_(&run), stage_(stage), trail_(nodes) {}

  StageId stage() const { return stage_; }
  Trail& trail() { return trail_; }
  StageId next(Direction direction) const { return run_->next(stage_, trail_.nodes(), direction); }
  void advance(Hop hop);
  Listing<MatchInfo> matches() const;

 private:
  OpenRun* run_;
  StageId stage_;
  Trail trail_;
};

}  // namespace irnav
