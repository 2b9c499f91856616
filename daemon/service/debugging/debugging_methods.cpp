#include "service/debugging/debugging_methods.h"

namespace irnav {

std::vector<Method> debuggingMethods() {
  return {describeMethod(),  explainMethod(), traceMethod(),  callsMethod(), sourceMethod(),
          findNodesMethod(), opsMethod(),     scopesMethod(), commMethod(),  graphMethod()};
}

}  // namespace irnav
