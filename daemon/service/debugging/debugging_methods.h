#pragma once

#include <vector>

#include "service/method.h"

namespace irnav {

std::vector<Method> debuggingMethods();

Method describeMethod();
Method explainMethod();
Method traceMethod();
Method callsMethod();
Method sourceMethod();
Method findNodesMethod();
Method opsMethod();
Method scopesMethod();
Method commMethod();
Method graphMethod();

}  // namespace irnav
