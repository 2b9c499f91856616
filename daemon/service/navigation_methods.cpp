#include <algorithm>

#include "service/core_methods.h"
#include "service/gaps.h"
#include "service/results.h"
#include "service/stages/stage_methods.h"

namespace irnav {
namespace {

std::string whyUndefined(const OpenStage& stage, const Reference& reference) {
  const Dump& dump = stage.dump();
  if (dump.failure()) return "a failed compilation dumps only the graphs that it was evaluating";
  if (std::string gap = describeGap(stage); !gap.empty()) return gap;
  const GraphId graph = dump.node(dump.owner(reference)).graph;
  if (graph == kNone || dump.graph(graph).header == kNone) return "the file is an excerpt";
  return "the dump does not say what this name stands for";
}

// So that the first jump in a large stage need not wait for all of it to be indexed. Null when not sure.
Value nearbyDefinition(const Request& request) {
  const int64_t line = request["line"].integer();
  const int64_t column = request["column"].integer();
  if (column <= 0 || std::max(line, column) > INT32_MAX) return {};
  const auto part = request.workspace.openSurroundings(request.path(), line, request.task);
  if (!part || part->dump().graphs().empty()) return {};
  const Dump& dump = part->dump();
  const Reference* use = dump.referenceAt(part->stageLine(line), column);
  if (use == nullptr || use->use != Use::Operand || part->stageLine(line) >= dump.graph(0).lastLine)
    return {};
  const NodeId target = dump.target(*use);
  // Its description names its callee and operands, which may stand elsewhere.
  const auto isKnown = [&](const Reference& each) {
    return each.use == Use::Mention || dump.target(each) != kNone;
  };
  if (target == kNone || !std::ranges::all_of(dump.references(target), isKnown)) return {};
  return Value::list({locationValue(*part, target)});
}

Value definition(Request& request) {
  if (Value nearby = nearbyDefinition(request); !nearby.isNull()) return nearby;
  const Cursor cursor = request.cursor();
  Value locations = Value::list();
  if (request.arguments.has("column") && cursor.reference == nullptr) {
    const auto line = cursor.stage.stageLine(static_cast<uint32_t>(request["line"].integer()));
    const auto column = static_cast<uint32_t>(request["column"].integer());
    if (cursor.stage.dump().nameAt(line, column) == kNone) return locations;  // on a constant or a comment
  }
  if (cursor.reference != nullptr && cursor.nodes.empty()) {
    request.warnings.push_back("no definition in this stage: " +
                               whyUndefined(cursor.stage, *cursor.reference));
  }
  for (const NodeId node : cursor.nodes) locations.push(locationValue(cursor.stage, node));
  return request.capped(std::move(locations));
}

Value references(Request& request) {
  const Cursor cursor = request.cursor();
  if (request["all_stages"].flag()) return request.capped(usesInAllStages(request, cursor.nodes));
  return request.capped(usesValue(cursor.stage, cursor.nodes));
}

}  // namespace

std::vector<Method> navigationMethods() {
  return {
      {.name = "definition",
       .summary = "Where the name at a position is defined",
       .arguments = {kPosition},
       .result = "[location]: all candidates when the dump is ambiguous, none when it lacks the definition",
       .run = definition,
       .warnsOfGaps = false},
      {.name = "references",
       .summary = "Who uses a node, parameter or graph",
       .arguments = {kPosition, {"all_stages", Argument::Type::Flag, "in every stage that differs"}},
       .result = "[location]; `ambiguous` marks a use that may mean another node",
       .run = references},
  };
}

}  // namespace irnav
