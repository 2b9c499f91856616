// Where a node is in the same stage of another rank or another run.
#pragma once

#include "queries/common/follower.h"

namespace irnav {

struct ElsewhereArguments {
  Place at;
  std::optional<Place> in = {};
};

struct Counterpart : MatchInfo {
  std::string where = {};  // The folders in which its path differs from the node's own, such as `rank_1`.
};

namespace query {
Listing<Counterpart> elsewhere(Request& request, const ElsewhereArguments& arguments);
}

}  // namespace irnav
