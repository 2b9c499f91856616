// The tree of a stage's scopes, with their node counts and weights.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct ScopesArguments {
  Place at;
  uint32_t depth = 0;
  uint32_t limit = 0;
};

// Its place is that of its first node, and its text is its name.
struct ScopeRow : Location {
  std::string scope = {};
  uint32_t depth = 0;
  size_t nodes = 0;
  size_t own = 0;
  std::vector<NodeInfo> weights = {};
};

namespace query {
Listing<ScopeRow> scopes(Request& request, const ScopesArguments& arguments);
}

}  // namespace irnav
