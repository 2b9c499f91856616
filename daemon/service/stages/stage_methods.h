// The methods that look across stages.
#pragma once

#include <vector>

#include "service/method.h"

namespace irnav {

Method stagesMethod();
std::vector<Method> followMethods();  // follow, next_stage, previous_stage
Method historyMethod();
Method diffMethod();

// For `references` with `all_stages`: the uses of these nodes, in one stage of each run of equal stages.
Value usesInAllStages(Request& request, const std::vector<NodeId>& nodes);

}  // namespace irnav
