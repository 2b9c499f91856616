// Where a node is in a given stage, which may be earlier, later, or of another run.
#pragma once

#include "queries/common/follower.h"

namespace irnav {

struct FollowArguments {
  Place at;
  Place to;
};

namespace query {
Listing<MatchInfo> follow(Request& request, const FollowArguments& arguments);
}

}  // namespace irnav
