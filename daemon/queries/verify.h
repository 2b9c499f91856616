// Checks the shapes of a stage, of each compilation in a folder, and between the ranks of a job.
#pragma once

#include <map>
#include <variant>

#include "analysis/shapes/faults.h"
#include "analysis/shapes/ranks.h"
#include "queries/common/request.h"

namespace irnav {

struct SliceProblem : WrongSlice {
  std::optional<NodeInfo> user = {};  // It is the node of `reader`.
};

// What one side of a meeting does at the point where the two disagree.
struct MeetingSide {
  std::vector<int64_t> ranks;
  int64_t rank = 0;
  std::optional<NodeInfo> node = {};  // It is not set if that side has nothing left to do in the group.
  Traffic::Message message = {};
};

struct MeetingProblem {
  RankFault::Kind kind = RankFault::Kind::Unmatched;
  MeetingSide own;
  MeetingSide other;
  Traffic::Group group;
  size_t position = 0;
  size_t moreGroups = 0;
};

struct Finding : NodeInfo {
  std::variant<Misfit, SliceProblem, MeetingProblem> problem = {};
  std::vector<int64_t> ranks = {};  // They are set where a folder has several: all that have this fault.
};

struct Verdict : Listing<Finding> {
  std::vector<std::string> stageNames;  // These are the stages that were checked on one rank or more.
  size_t ranks = 0;
  size_t checked = 0;
  size_t undecided = 0;
  std::map<std::string, size_t> withoutRule;  // It counts nodes by operator.
  size_t collectives = 0;                     // These were compared between ranks.

  bool isNegative() const { return !empty(); }
};

// The finding for a fault of that stage.
Finding findingOf(const OpenStage& stage, const ShapeFault& fault);

namespace query {
Verdict verify(Request& request, const PlaceArguments& arguments);
}

}  // namespace irnav
