#include "queries/common/shape_rules.h"

#include <fmt/format.h>

#include "support/error.h"

namespace irnav {

const Semantics& requireSemantics(const OpenStage& stage) {
  const Semantics* semantics = stage.semantics();
  if (semantics == nullptr) throwNoShapeRules(stage);
  return *semantics;
}

void throwNoShapeRules(const OpenStage& stage) {
  throw Error(fmt::format("{} is in the {} format, for whose operators irnav has no shape rules",
                          stage.path(), stage.reader().format()));
}

void warnIfIncomplete(Request& request, const std::string& path, bool complete) {
  if (complete) return;
  request.warnOnce(fmt::format(
      "the calls in {} nest deeper than {} or unfold to more than {} nodes, so some were not followed", path,
      limits::kNestingDepth, limits::kUnfoldedNodes));
}

}  // namespace irnav
