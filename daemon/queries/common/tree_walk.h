// Carries all that a node becomes through a run that is one tree. Its successors may part into several
// functions, whose dumps come at different times, so each walks on by itself. The node is gone when the last
// dies.
#pragma once

#include "analysis/following/trail.h"
#include "queries/common/tree_ways.h"

namespace irnav {

class TreeWalk {
 public:
  struct Walker {
    StageId stage = kNone;
    Match match;
    StageId lastStage = kNone;  // where it came from
    NodeId lastNode = kNone;
    StageId next = kNone;
    bool isRecent = true;  // It is a helper, and the work has not changed since it was made.
  };

  // No walker goes beyond `limit`.
  TreeWalk(OpenRun& run, StageId stage, const std::vector<NodeId>& nodes, Direction direction,
           StageId limit = kNone);

  // Goes into the nearest stage that shows any walker. It gives false at the end.
  bool advance();

  StageId stage() const { return stage_; }
  // Those that do the work come first. Once all have died, the nearest survivor walks on alone, as `gone`.
  const std::vector<Walker>& walkers() const { return walkers_; }
  std::vector<Match> matchesIn(StageId stage) const;

 private:
  bool isWithinLimit(StageId stage) const;
  void planNextStages();
  void prepareAhead();  // It matches the first walker's next stages on all cores.
  const StagePair& pairFrom(StageId stage);
  std::vector<Match> stepOf(const Walker& walker);
  void carry(const Walker& walker, bool workGoesOn, std::vector<Walker>& arrived);
  void regroup(std::vector<Walker> after);  // It puts the work first, and drops repeats and stray helpers.

  OpenRun& run_;
  TreeWays ways_;
  Direction direction_;
  StageId limit_;
  StageId stage_;
  std::vector<Walker> walkers_;
  std::vector<StageId> prepared_;
  std::map<StageId, StagePair> pairs_;  // into the current stage
};

}  // namespace irnav
