// A trail is what one node has become so far on its way through the stages. It starts as the node itself,
// and may split into copies, dissolve into look-alikes, or end at the nearest node that survives it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diff/changes.h"
#include "analysis/matching/relatives.h"
#include "model/folder.h"

namespace irnav {

// The later a relation stands here, the more it outweighs others that the same node met on its way.
enum class Relation : uint8_t { Same, Changed, Merged, Split, Replaced, Candidate, New, Gone };

// Why a node is in an answer although no link leads to it.
struct Reason {
  enum class Kind : uint8_t {
    None,                // A link does lead to it, and its evidence is the reason.
    LookAlike,           // It is one of `count` nodes that cannot be told from the one that was followed.
    AmbiguousReference,  // It is one of `count` nodes that the name under the cursor may mean.
    GoneIn,              // The node is missing from `stage` on, and this is its `survivor`.
    FirstAppearsIn,      // The node is missing before `stage`, and this is its `survivor`.
    CutShort,            // The text ends before the node would come, and this is its `survivor`.
    InFirstStage,        // A history starts here, because the run does.
    NotIn,               // A history starts here, because `stage` lacks the node. It has `count` look-alikes.
    InLastStage,         // A history ends here, because the run does.
  };
  Kind kind = Kind::None;
  size_t count = 0;
  std::string stage = {};
  Survivor::Kind survivor = Survivor::Kind::Neighbour;
};

struct Match {
  NodeId node = kNone;
  Relation relation = Relation::Same;
  Evidence evidence = Evidence::Identical;  // The weakest on the way.
  Reason reason = {};
  Changes what = {};
  std::vector<Difference> details = {};  // They are kept only when one step made all the changes.
  StageId goneIn = kNone;
  bool helps = false;  // A lowering made it, but it only prepares or passes on values.
};

// The match that results when `step` comes after `before`.
Match continued(const Match& before, Match step);

// What became of one node in one step: its counterparts, else its look-alikes, else its nearest survivor.
// `later` names the later of the two stages.
std::vector<Match> crossOnce(const Crossing& crossing, NodeId node, std::string_view later, const Task& task);

class Trail {
 public:
  // Several nodes are the candidates of an ambiguous name.
  explicit Trail(std::span<const NodeId> nodes);

  const std::vector<Match>& matches() const { return matches_; }
  std::vector<NodeId> nodes() const;
  bool isGone() const { return !matches_.empty() && matches_[0].relation == Relation::Gone; }

  // Goes into the stage `to`, which is `crossing.there`.
  void advance(const Crossing& crossing, StageId to, std::string_view later, const Task& task);
  // A view only spells the same nodes differently, so what changes on leaving it is no change.
  void forgetChanges();

 private:
  std::vector<Match> matches_;
};

}  // namespace irnav
