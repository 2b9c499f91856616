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
}

}  // namespace irnav
