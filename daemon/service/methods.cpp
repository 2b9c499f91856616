#include "service/core_methods.h"
#include "service/debugging/debugging_methods.h"
#include "service/method.h"
#include "service/stages/stage_methods.h"
#include "service/viewing/viewing_methods.h"

namespace irnav {

const std::vector<Method>& allMethods() {
  static const std::vector<Method> kMethods = [] {
    std::vector<Method> all;
    const auto add = [&](const std::vector<Method>& group) {
      all.insert(all.end(), group.begin(), group.end());
    };
    add(navigationMethods());
    add(followMethods());
    add({historyMethod(), stagesMethod(), diffMethod()});

    add(debuggingMethods());

    add(folderMethods());
    add({showMethod(), outlineMethod(), tokensMethod()});

    add(processMethods());
    return all;
  }();
  return kMethods;
}

}  // namespace irnav
