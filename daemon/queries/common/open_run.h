// The stages of one folder as a request walks through them. It opens them on demand, keeps the last few
// open, and knows which way a node takes where the stages branch.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/following/routes.h"
#include "queries/common/compare_ahead.h"
#include "queries/common/request.h"
#include "workspace/stage_pair.h"

namespace irnav {

class OpenRun {
 public:
  OpenRun(Request& request, const std::string& path);

  Request& request() const { return request_; }
  const Folder& folder() const { return *folder_; }
  StageId find(const OpenStage& stage) const { return folder_->find(stage.path(), stage.firstLine()); }
  StageId findStart(const OpenStage& stage);  // warns if no way leads on from it

  OpenStage open(StageId stage);
  void keep(StageId id, const OpenStage& stage);  // so that the request sees one state of that file
  StagePair pair(StageId from, StageId to);
  StagePair pair(StageId start, Hop hop);

  // Where these nodes go from here: into the branch that holds them, else onward. kNone at the end.
  StageId next(StageId stage, const std::vector<NodeId>& nodes, Direction direction);
  std::vector<StageId> branchesHolding(StageId stage, const std::vector<NodeId>& nodes, Direction direction);

  // Reads the stages and matches these pairs of them on all cores, so that walking them is quick.
  void prepare(const StageIdPairs& pairs, Comparing comparing = Comparing::Matchings);
  // The same for the way ahead, as far as it is the same for every node.
  void prepareAhead(StageId stage, std::initializer_list<Direction> directions);

 private:
  // How sure it is that a branch holds one of the nodes: the less, the surer. Nothing if it holds none.
  std::optional<size_t> doubtThatHolds(StageId stage, Hop branch, const std::vector<NodeId>& nodes,
                                       bool isOneOfMany);

  // Empty unless `to` is the first stage of one of several branches that `from` was cut into.
  Segment segmentOf(StageId from, StageId to);
  bool startsSegment(StageId from, StageId to) const;

  Request& request_;
  std::shared_ptr<const Folder> folder_;
  std::vector<std::pair<StageId, OpenStage>> recent_;
  std::vector<bool> prepared_;
  std::map<StageId, Segment> segments_;  // by their first stage
};

// Two stages that were named by a person, and may be of different runs.
StagePair pairOf(Request& request, const OpenStage& from, const OpenStage& to);

}  // namespace irnav
