#include "service/gaps.h"

#include <fmt/format.h>

#include <algorithm>

#include "service/request.h"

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

void Gaps::note(const OpenStage& stage) {
  constexpr size_t kMostWarnings = 10;
  if (lastGap(stage.dump()) == nullptr) return;
  const std::scoped_lock lock(mutex_);
  descriptions_.insert(describeGap(stage));
  if (descriptions_.size() > kMostWarnings) descriptions_.erase(std::prev(descriptions_.end()));
}

std::vector<std::string> Gaps::warnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> warnings;
  warnings.reserve(descriptions_.size());
  for (const std::string& gap : descriptions_) warnings.push_back("the answer may be incomplete: " + gap);
  return warnings;
}

void warnOfGap(const Request& request, const OpenStage& stage) { request.gaps.note(stage); }

bool isCutShort(const Dump& dump) {
  const Problem* gap = lastGap(dump);
  return gap != nullptr && gap->line == dump.lineCount();
}

}  // namespace irnav
