#include "service/gaps.h"

#include <fmt/format.h>

#include <algorithm>

namespace irnav {
namespace {

const Problem* lastGap(const Dump& dump) {
  const auto& problems = dump.problems();
  const auto gap = std::find_if(problems.rbegin(), problems.rend(),
                                [](const Problem& each) { return !each.losesNothing; });
  return gap == problems.rend() ? nullptr : &*gap;
}

}  // namespace

std::string describeGap(const OpenStage& stage) {
  const Problem* gap = lastGap(stage.dump());
  if (gap == nullptr) return {};
  return fmt::format("{}:{}: {}", fileName(stage.path()), stage.fileLine(gap->line), gap->message);
}

void warnOfGap(Request& request, const OpenStage& stage) {
  constexpr size_t kMostWarnings = 10;
  if (lastGap(stage.dump()) == nullptr || request.warnings.size() >= kMostWarnings) return;
  request.warnOnce("the answer may be incomplete: " + describeGap(stage));
}

bool isCutShort(const Dump& dump) {
  const Problem* gap = lastGap(dump);
  return gap != nullptr && gap->line == dump.lineCount();
}

}  // namespace irnav
