#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/trace.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/subjects.h"
#include "service/debugging/trace_steps.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostOrigins = 20;
constexpr size_t kLongestRoute = 1000;

Value originValue(const Request& request, const OpenStage& stage, const Trace& steps) {
  const auto wanted = parseShape(shapeText(request["shape"]));
  const auto has = [&](NodeId node) {
    const auto shape = parseShape(stage.traits().nodes[node].shape.text());
    if (!shape || (wanted && shape != wanted)) return false;
    return !request.arguments.has("dim") || std::ranges::count(*shape, request["dim"].integer()) > 0;
  };
  const std::vector<uint32_t> origins = originsIn(steps, has);
  if (origins.empty()) return Value::list();

  std::vector<uint32_t> route;
  for (uint32_t step = origins[0]; step != kNone; step = steps[step].parent) route.push_back(step);
  std::ranges::reverse(route);
  Value others = Value::list();
  for (size_t at = 1; at < std::min(origins.size(), kMostOrigins); ++at) {
    others.push(stepValue(stage, steps[origins[at]]));
  }
  if (origins.size() > kMostOrigins)
    others.mutableItems().back().set("omitted", origins.size() - kMostOrigins);
  Value origin = stepValue(stage, steps[origins[0]]);
  origin.set("route", chainValue(stage, steps, route, kLongestRoute)).set("others", std::move(others));
  return Value::list({std::move(origin)});
}

Value treeValue(Request& request, const OpenStage& stage, const Trace& steps) {
  const auto starts = static_cast<size_t>(std::ranges::count(steps, 0U, &TraceStep::depth));
  const size_t end = std::min(steps.size(), starts + limitOf(request));
  Value list = Value::list();
  for (size_t at = starts; at < end; ++at) {
    const TraceStep& step = steps[at];
    Value value = stepValue(stage, step);
    if (step.parent >= starts) {
      value.set("parent", step.parent - starts);
    } else if (steps[step.parent].next[0] == at) {
      value.set("start", stepValue(stage, steps[step.parent]));
    }
    Value also;
    for (const uint32_t next : step.next) {
      if (steps[next].parent != at && next < end)
        also.push(stage.fileLine(stage.dump().node(steps[next].node).line));
    }
    if (!also.isNull()) value.set("also", std::move(also));
    list.push(std::move(value));
  }
  markCut(request, list, steps.size() - end);
  return list;
}

Value traceValue(Request& request) {
  const Cursor cursor = request.cursor();
  TraceOptions options{.down = request["down"].flag(), .all = request["all"].flag()};
  if (request["depth"].integer() > 0)
    options.depth = std::min<int64_t>(request["depth"].integer(), INT32_MAX);
  const auto calls = callGraphOf(request, cursor.stage);
  const Trace steps = trace(cursor.stage.program(), *calls, cursor.nodes, options, request.task);
  if (cursor.nodes.size() > 1) {
    request.warnings.push_back(
        fmt::format("the name may mean {} nodes; all are traced", cursor.nodes.size()));
  }
  const bool seeks = request.arguments.has("dim") || request.arguments.has("shape");
  return seeks ? originValue(request, cursor.stage, steps) : treeValue(request, cursor.stage, steps);
}

// Like a commit graph: the largest branch goes straight on and the others step aside, so a chain of any
// length stays in one column.
class TreeText {
 public:
  TreeText(const Value::List& steps, size_t count) : steps_(steps), children_(count), sizes_(count, 1) {
    for (size_t at = count; at-- > 0;) {
      if (!steps[at].has("parent")) continue;
      const auto parent = static_cast<size_t>(steps[at]["parent"].integer());
      children_[parent].push_back(at);
      sizes_[parent] += sizes_[at];
    }
    for (auto& children : children_) std::ranges::reverse(children);
  }

  void writeTo(Table& table) {
    for (size_t first = 0; first < children_.size() && steps_[first].has("start");) {
      std::vector<size_t> roots = {first};
      for (++first; first < children_.size() && !steps_[first].has("parent") && !steps_[first].has("start");
           ++first) {
        roots.push_back(first);
      }
      const Value& start = steps_[roots[0]]["start"];
      addStep(table, start, "● ", start);
      writeBranches(table, roots, "", start);
    }
  }

 private:
  // Recurses only into the smaller branches, so at most log n deep.
  void writeBranches(Table& table, std::vector<size_t> branches, const std::string& rail,
                     const Value& origin) {
    for (const Value* from = &origin; !branches.empty();) {
      const size_t main = *std::ranges::max_element(branches, {}, [&](size_t at) { return sizes_[at]; });
      for (const size_t side : branches) {
        if (side == main) continue;
        addStep(table, steps_[side], rail + "├─● ", *from);
        writeBranches(table, children_[side], rail + "│ ", steps_[side]);
      }
      addStep(table, steps_[main], rail + "● ", *from);
      from = &steps_[main];
      branches = children_[main];
    }
  }

  const Value::List& steps_;
  std::vector<std::vector<size_t>> children_;
  std::vector<size_t> sizes_;
};

void renderOrigin(const Value& origin, const Value& arguments, Page& page) {
  const std::string what = arguments.has("shape") ? "The shape " + shapeText(arguments["shape"])
                                                  : fmt::format("The size {}", arguments["dim"].integer());
  page.line(origin).add(what + (arguments["down"].flag() ? " is last seen in " : " first appears in "),
                        TokenKind::Heading);
  nodeCell(origin).writeTo(page);
  page.add(" at ").addPlace(origin).line();
  chainTable(origin["route"]).writeTo(page);
  if (origin["others"].size() == 0) return;
  page.line().line().add("On other paths, in", TokenKind::Heading);
  Table table;
  for (const Value& other : origin["others"].items()) addStep(table, other, "", other);
  table.writeTo(page);
}

void renderTrace(const Value& steps, const Value& arguments, Page& page) {
  constexpr size_t kScreenfuls = 200;
  if (steps.size() == 0) return;
  if (steps.at(0).has("route")) return renderOrigin(steps.at(0), arguments, page);
  const size_t shown = arguments.has("limit") ? steps.size() : std::min(steps.size(), kScreenfuls);
  Table table;
  TreeText(steps.items(), shown).writeTo(table);
  table.writeTo(page);
  if (shown == steps.size()) return;
  page.line().add(
      fmt::format("… the nearest {} of {} nodes; --limit shows more, --dim or --shape goes to an origin",
                  shown, steps.size()),
      TokenKind::Comment);
}

}  // namespace

Method traceMethod() {
  using Type = Argument::Type;
  return {
      .name = "trace",
      .summary = "Where a value comes from or goes to, with shapes, through calls and tuples",
      .arguments = {kPosition,
                    {"down", Type::Flag, "follow the users instead of the operands"},
                    {"all", Type::Flag, "also plumbing, conditions and the order of side effects"},
                    {"depth", Type::Integer, "go at most this many steps"},
                    {"dim", Type::Integer, "go straight to the furthest node with an axis of this size"},
                    {"shape", Type::Shape, "go straight to the furthest node of this shape"},
                    kLimit},
      .result =
          "[node], nearest first, each with `depth`, and where they apply `parent` (an index), `start`, "
          "`also` (lines), `via`, `changes`, `was`, `assumed` and `more`. With `dim` or `shape`, one node "
          "with `route` and `others`",
      .run = traceValue,
      .render = renderTrace};
}

}  // namespace irnav
