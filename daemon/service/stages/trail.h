// Nodes on their way through the stages, with what has happened to them so far.
#pragma once

#include <string>
#include <vector>

#include "service/stages/pipeline.h"

namespace irnav {

// The later a relation stands here, the more it outweighs others that the same node met on its way.
enum class Relation : uint8_t { Same, Changed, Merged, Split, Replaced, Candidate, New, Gone };
std::string_view nameOf(Relation relation);

struct Match {
  NodeId node = kNone;
  Relation relation = Relation::Same;
  Evidence evidence = Evidence::Identical;  // the weakest on the way
  std::string reason = {};                  // instead of the evidence, for a node without a link
  Changes what = {};
  std::vector<std::string> details = {};  // only when one step made all the changes
  StageId goneIn = kNone;
};

// What became of one node in one step: its counterparts, else its look-alikes, else its nearest survivor.
// `later` names the later stage.
std::vector<Match> crossOnce(const StagePair& stages, NodeId node, Direction direction,
                             std::string_view later);

// A node plus relation, evidence, stage, stage_line, and what, details and gone_in where they apply.
Value matchValue(const Folder& folder, StageId id, const OpenStage& stage, const Match& match);

// {path, line, name}
Value stageValue(const Stage& stage);

// The nodes that a position stands for when it is followed: between statements, the graph around it.
std::vector<NodeId> nodesToFollow(const Request& request, const Cursor& cursor);

class Trail {
 public:
  Trail(Pipeline& pipeline, StageId stage, const std::vector<NodeId>& nodes);

  StageId stage() const { return stage_; }
  std::vector<NodeId> nodes() const;
  bool isGone() const { return !matches_.empty() && matches_[0].relation == Relation::Gone; }
  const std::vector<Match>& matches() const { return matches_; }

  StageId next(Direction direction) const { return pipeline_->next(stage_, nodes(), direction); }
  void advance(Hop hop);
  void forgetChanges();  // after leaving a view, which only spells the same nodes differently
  Value toValue() const;

 private:
  Pipeline* pipeline_;
  StageId stage_;
  std::vector<Match> matches_;
};

}  // namespace irnav
