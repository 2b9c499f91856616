// Where a node first appears, each stage that changes it, and where it ends.
#pragma once

#include "queries/common/follower.h"

namespace irnav {

struct HistoryRow : MatchInfo {
  std::vector<NodeInfo> others = {};
  std::vector<GradientNode> gradients = {};
  std::vector<GradientNode> forward = {};
};

namespace query {
std::vector<HistoryRow> history(Request& request, const PlaceArguments& arguments);
// The next and the previous row of that history. They read only the stages on the way there.
Listing<MatchInfo> nextChange(Request& request, const PlaceArguments& arguments);
Listing<MatchInfo> previousChange(Request& request, const PlaceArguments& arguments);
}  // namespace query

}  // namespace irnav
