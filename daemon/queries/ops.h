// How often each operator occurs, in one stage or from stage to stage.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct OpsArguments {
  Place at;
  std::string by = {};
  uint32_t limit = 0;
};

// The stage that a count is of, where there are several.
struct CountedStage : StageInfo {
  TrackId track = kNone;
  std::optional<std::string> part = {};
  std::string rank = {};
  bool isCut = false;  // The list lacks some of its counts.
};

struct OpCount {
  std::string name;  // This names an operator, or a dialect.
  size_t count = 0;
  bool isDialect = false;
  std::optional<std::string> scope = {};
  std::shared_ptr<const CountedStage> stage = {};  // The rows of one stage share it.
  std::optional<FrameInfo> source = {};
  std::vector<std::string> ops = {};
  std::optional<size_t> copies = {};
};

namespace query {
Listing<OpCount> ops(Request& request, const OpsArguments& arguments);
}

}  // namespace irnav
