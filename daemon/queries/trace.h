// Where a value comes from, or where it goes.
#pragma once

#include "analysis/flow/trace.h"
#include "queries/common/lazy_list.h"
#include "queries/common/request.h"

namespace irnav {

struct TraceArguments {
  Place at;
  bool down = false;
  bool all = false;
  uint32_t depth = 0;
  std::optional<int64_t> dim = {};
  std::optional<Shape> shape = {};
  std::optional<uint32_t> limit = {};
};

// A node that a value passes through.
struct FlowStep : ChangingNode {
  uint32_t depth = 0;
  std::optional<Location> via = {};
  bool assumed = false;
  bool more = false;
  std::vector<uint32_t> also = {};
  std::optional<size_t> skipped = {};  // A long chain leaves out this many steps after this one.
};
FlowStep flowStep(const OpenStage& stage, const TraceStep& step);

struct TraceRow : FlowStep {
  std::optional<size_t> parent = {};
  std::shared_ptr<const FlowStep> start = {};

  // These are set on the one row that answers a question about a size or a shape.
  std::vector<FlowStep> route = {};
  std::optional<Listing<FlowStep>> others = {};
};

namespace query {
LazyList<TraceRow> trace(Request& request, const TraceArguments& arguments);
}

}  // namespace irnav
