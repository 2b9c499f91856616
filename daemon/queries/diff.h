// What differs between two stages or two runs, whatever their numbering.
#pragma once

#include <array>
#include <variant>

#include "queries/stages.h"

namespace irnav {

struct DiffArguments {
  Place from;
  Place to;
  bool pairs = false;
};

struct ChangedNode {
  NodeInfo from;
  NodeInfo to;
  Changes what;
  std::vector<Difference> details;
};

// How many nodes of one operator met the same fate. With no operator, it counts whole graphs.
struct DiffTally {
  enum class Fate : uint8_t { Added, Removed, Changed };
  Fate fate = Fate::Added;
  size_t count = 0;
  std::string op = {};
};

struct NodeStanding {
  std::optional<std::string> cell;
  bool computes = false;  // It is no call, and no plumbing.
};

struct StageDiff {
  Place from;
  Place to;
  std::vector<DiffTally> summary = {};
  Listing<NodeInfo> added = {};
  Listing<NodeInfo> removed = {};
  Listing<ChangedNode> changed = {};
  std::optional<std::vector<std::array<uint32_t, 4>>> pairs = {};
  std::optional<std::string> name = {};
  // For a node of the lists. Finding Cells can take long, so only text that folds asks. It holds on to both
  // stages, and needs the request's Task.
  std::function<NodeStanding(DiffTally::Fate, size_t index)> standingOf = {};

  bool isNegative() const { return !summary.empty(); }
};

struct ComparedStage : ChangeCounts {
  StageInfo from = {};
  StageInfo to = {};
  std::string rank = {};
};

// A rank for which one run has stages that the other lacks.
struct UnequalRank {
  std::string rank;
  size_t common = 0;
  std::vector<StageInfo> onlyFrom = {};
  std::vector<StageInfo> onlyTo = {};
  // These are set if that run lacks only stages that come after the last one that both have.
  bool fromEndsEarly = false;
  bool toEndsEarly = false;
  std::string lastCommon = {};
};

struct RunDiff {
  std::optional<StageDiff> firstDifference;
  StageDiff last;
  std::vector<ComparedStage> stages;
  std::vector<StageInfo> onlyFrom;
  std::vector<StageInfo> onlyTo;
  std::vector<UnequalRank> ranks;  // It is empty unless a run has several.
  // Two logs are files too, so they have these lists of their first difference.
  std::optional<Listing<NodeInfo>> added;
  std::optional<Listing<NodeInfo>> removed;
  std::optional<Listing<ChangedNode>> changed;

  bool isNegative() const { return firstDifference || !onlyFrom.empty() || !onlyTo.empty(); }
};

namespace query {
std::variant<StageDiff, RunDiff> diff(Request& request, const DiffArguments& arguments);
}

}  // namespace irnav
