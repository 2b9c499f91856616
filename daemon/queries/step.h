// Stepping to a neighbouring stage. Equal stages in a row count as one.
#pragma once

#include "queries/common/follower.h"

namespace irnav {

struct StepArguments {
  Place at;
  bool adjacent = false;
};

namespace query {
Listing<MatchInfo> nextStage(Request& request, const StepArguments& arguments);
Listing<MatchInfo> previousStage(Request& request, const StepArguments& arguments);
// The nearest earlier stage that differs from this one, which is what every editor compares a stage with.
std::vector<StageInfo> stageBefore(Request& request, const PlaceArguments& arguments);
}  // namespace query

}  // namespace irnav
