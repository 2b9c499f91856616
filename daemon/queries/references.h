// Who uses a node, a parameter or a graph.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct ReferencesArguments {
  Place at;
  bool allStages = false;
};

struct NameUse : Location {
  bool ambiguous = false;
  std::optional<std::string> stage = {};
};

// The places in one stage that use any of these nodes, in text order.
Listing<NameUse> usesOf(const OpenStage& stage, std::span<const NodeId> nodes);

namespace query {
Listing<NameUse> references(Request& request, const ReferencesArguments& arguments);
}

}  // namespace irnav
