#include "queries/trace.h"

#include <fmt/format.h>

#include <algorithm>

#include "queries/common/nodes.h"
#include "queries/common/selection.h"

namespace irnav {
namespace {

// The steps from the start to `end`. A very long route keeps its first steps and its last.
std::vector<FlowStep> routeTo(uint32_t end, const OpenStage& stage, const Trace& steps) {
  constexpr size_t kLongestRoute = 1000;
  std::vector<uint32_t> indices;
  for (uint32_t step = end; step != kNone; step = steps[step].parent) indices.push_back(step);
  std::vector<FlowStep> route;
  for (size_t at = indices.size(); at-- > 1 && route.size() + 1 < kLongestRoute;)
    route.push_back(flowStep(stage, steps[indices[at]]));
  if (indices.size() > kLongestRoute) route.back().skipped = indices.size() - kLongestRoute;
  route.push_back(flowStep(stage, steps[end]));
  return route;
}

LazyList<TraceRow> originRow(const TraceArguments& arguments, const OpenStage& stage, const Trace& steps) {
  constexpr size_t kMostOthers = 19;
  const std::vector<uint32_t> origins = originsIn(steps, [&](NodeId node) {
    const auto hasIt = [&](const std::optional<Shape>& shape) {
      if (!shape || (arguments.shape && shape != arguments.shape)) return false;
      return !arguments.dim || std::ranges::count(*shape, *arguments.dim) > 0;
    };
    TypeDetails type;
    addInferredType(type, stage, node);
    return hasIt(type.inferredShape) || hasIt(parseShape(stage.traits().nodes[node].shape.text()));
  });
  if (origins.empty()) return {};
  TraceRow origin = {flowStep(stage, steps[origins[0]])};
  origin.route = routeTo(origins[0], stage, steps);
  Listing<FlowStep>& others = origin.others.emplace();
  for (const uint32_t other : std::span(origins).subspan(1)) {
    if (others.admits(kMostOthers)) others.push_back(flowStep(stage, steps[other]));
  }
  return {1, 0, [origin = std::move(origin)](size_t /*index*/) { return origin; }};
}

// The rows are the steps from `starts` to `end`.
TraceRow treeRow(const OpenStage& stage, const Trace& steps, size_t at, size_t starts, size_t end) {
  const TraceStep& step = steps[at];
  TraceRow row = {flowStep(stage, step)};
  if (step.parent >= starts) {
    row.parent = step.parent - starts;
  } else if (steps[step.parent].next[0] == at) {
    row.start = std::make_shared<FlowStep>(flowStep(stage, steps[step.parent]));
  }
  for (const uint32_t next : step.next) {
    if (steps[next].parent != at && next < end)
      row.also.push_back(stage.fileLine(stage.dump().node(steps[next].node).line));
  }
  return row;
}

LazyList<TraceRow> treeRows(size_t limit, const OpenStage& stage, Trace steps) {
  const auto starts = static_cast<size_t>(std::ranges::count(steps, 0U, &TraceStep::depth));
  const size_t end = std::min(steps.size(), starts + limit);
  const size_t omitted = steps.size() - end;
  if (end > starts) stage.provenance();  // within the request, which starts again if a file changes under it
  return {end - starts, omitted, [stage, steps = std::move(steps), starts, end](size_t index) {
            return treeRow(stage, steps, starts + index, starts, end);
          }};
}

}  // namespace

FlowStep flowStep(const OpenStage& stage, const TraceStep& step) {
  FlowStep info = {changingNode(stage, step.node), step.depth, {}, step.assumed, step.cut};
  if (step.via != kNone) info.via = locationOf(stage, step.via);
  return info;
}

LazyList<TraceRow> query::trace(Request& request, const TraceArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  TraceOptions options{.down = arguments.down, .all = arguments.all};
  if (arguments.depth > 0) options.depth = arguments.depth;
  const auto calls = callGraphOf(request, cursor.stage);
  Trace steps = irnav::trace(cursor.stage.program(), *calls, cursor.nodes, options, request.task);
  if (cursor.nodes.size() > 1)
    request.warnings.push_back(
        fmt::format("the name may mean {} nodes; all are traced", cursor.nodes.size()));
  if (arguments.dim || arguments.shape) return originRow(arguments, cursor.stage, steps);
  LazyList<TraceRow> rows = treeRows(limitOf(arguments.limit.value_or(0)), cursor.stage, std::move(steps));
  request.warnIfCut(rows);
  return rows;
}

}  // namespace irnav
