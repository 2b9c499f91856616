#include "service/debugging/subjects.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/operands.h"
#include "service/results.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLongestText = 2000;

void setShape(Value& map, std::string_view key, const std::optional<Shape>& shape) {
  if (shape) map.set(key, shapeValue(*shape));
}

// The name under which the callee was looked up; else that of a graph which the dump only numbers, or lacks.
std::string betterCalleeName(const OpenStage& stage, NodeId call) {
  if (const auto name = lookedUpCallee(stage.program(), call); !name.empty()) return std::string(name);
  const NodeId callee = stage.dump().callee(call);
  const Role role = callee == kNone ? Role::Graph : stage.dump().role(callee);
  if (stage.dump().failure() && (role == Role::TupleItem || role == Role::Call))
    return std::string(
        stage.traits().nodes[callee].label.text());  // its variable, as in `for layer in layers`
  if (callee != kNone) {
    const std::string_view name = stage.traits().nodes[callee].debugName.text();
    const bool numbered =
        stage.dump().role(callee) == Role::Graph && !contains(stage.dump().name(callee).text(), name);
    return numbered ? fmt::format("@{}", name) : "";
  }
  const std::string printed = stage.details(call).callee;
  const size_t at = printed.rfind(" @");
  return at == std::string::npos ? "" : shortened(printed.substr(at + 1), 200);
}

// "%3 = call %1(%x)" becomes "%3 = matmul(%x)".
void nameCallee(Value& value, const OpenStage& stage, NodeId call) {
  const NodeId callee = stage.dump().callee(call);
  if (callee != kNone && stage.dump().role(callee) == Role::Switch) value.set("branch", true);
  const std::string name = betterCalleeName(stage, call);
  if (name.empty()) return;
  std::string text = value["text"].string();
  const size_t start = value.has("name") ? value["name"].string().size() + 3 : 0;
  const size_t operands =
      text.find('(', start + value["op"].string().size() + value["callee"].string().size());
  if (operands != std::string::npos) {
    text.replace(start, operands - start, name.starts_with('@') ? value["op"].string() + " " + name : name);
  }
  value.set("callee", name).set("text", std::move(text));
}

Value operandValue(const OpenStage& stage, NodeId node, uint32_t slot, const OperandDetails& operand) {
  const Reference* reference = referenceAtSlot(stage.dump(), node, slot);
  const auto targets = operandAt(stage.dump(), node, slot);
  Value value;
  if (targets.size() == 1) {
    value = namedNode(stage, targets[0]);
    const NodeId producer = producerOf(stage.dump(), targets[0]);
    if (producer != targets[0]) value.set("of", nodeValue(stage, producer));
  } else {
    value = reference == nullptr ? locationValue(stage, node) : locationValue(stage, *reference);
    const char* unresolved = targets.empty() ? "undefined" : "ambiguous";
    value.set("kind", reference == nullptr ? "constant" : unresolved);
    value.set("text", shortened(operand.text, kLongestText));
    Value candidates;
    for (const NodeId target : targets.first(std::min<size_t>(targets.size(), 100))) {
      candidates.push(locationValue(stage, target));
    }
    if (!targets.empty()) value.set("candidates", std::move(candidates));
  }
  value.set("slot", slot).set("operand", shortened(operand.text, kLongestText));
  addType(value, operand.type);
  setText(value, "meaning", operand.meaning);
  setText(value, "strategy", operand.strategy);
  if (operand.ordering) value.set("ordering", true);
  return value;
}

}  // namespace

Value& setText(Value& map, std::string_view key, std::string_view text) {
  return text.empty() ? map : map.set(key, text);
}

OpenStage oneStage(Request& request) {
  if (!isFolder(request.path())) return request.stage();
  const auto folder = request.folder(request.path());
  StageId chosen = 0;
  for (const Track& track : folder->tracks) {
    if (track.kind != Track::Kind::Main || track.stages.empty()) continue;
    if (track.rank == folder->trackOf(0).rank && !folder->stages[track.stages.back()].stale) {
      chosen = track.stages.back();
    }
  }
  const Stage& stage = folder->stages[chosen];
  request.warnings.push_back(
      fmt::format("this is {}; name a file for another stage", relativePath(stage.path, request.path())));
  return request.open(stage);
}

StageSet manyStages(Request& request) {
  const bool everything = request["all_stages"].flag() || isFolder(request.path());
  if (!everything && (request.arguments.has("line") ||
                      request.workspace.stageLines(request.path(), request.task).size() < 2)) {
    return {};
  }
  StageSet set{request.folder(request.path()), {}};
  for (StageId id = 0; id < set.folder->stages.size(); ++id) {
    const Stage& stage = set.folder->stages[id];
    if (stage.path == request.path() || (everything && stage.viewOf == kNone)) set.stages.push_back(id);
  }
  return set;
}

GraphId graphAskedFor(const Request& request, const OpenStage& stage) {
  const Dump& dump = stage.dump();
  if (!request.arguments.has("line") || isFolder(request.path())) {
    GraphId chosen = dump.entry();
    for (GraphId id = 0; id < dump.graphs().size() && dump.entry() == kNone; ++id) {
      if (chosen == kNone || dump.body(id).size() > dump.body(chosen).size()) chosen = id;
    }
    return chosen;
  }
  const Cursor cursor = request.cursor();
  if (cursor.nodes.size() == 1 && dump.role(cursor.nodes[0]) == Role::Graph)
    return dump.node(cursor.nodes[0]).graph;
  if (cursor.statement != kNone) return dump.node(cursor.statement).graph;
  const uint32_t line =
      stage.stageLine(static_cast<uint32_t>(std::min<int64_t>(request["line"].integer(), INT32_MAX)));
  GraphId around = dump.entry();
  for (GraphId id = 0; id < dump.graphs().size(); ++id) {
    const Graph& graph = dump.graph(id);
    if (graph.header != kNone && dump.node(graph.header).line <= line && line <= graph.lastLine) around = id;
  }
  return around;
}

std::shared_ptr<const CallGraph> callGraphOf(const Request& request, const OpenStage& stage) {
  return request.workspace.remember<CallGraph>(mix(hashOf("call graph"), stage.contentId()), request.task,
                                               [&] { return CallGraph(stage.program(), request.task); });
}

size_t limitOf(const Request& request) {
  const int64_t asked = request["limit"].integer();
  return asked > 0 ? std::min<size_t>(asked, limits::kResultItems) : limits::kResultItems;
}

void markCut(Request& request, Value& list, size_t omitted) {
  if (omitted == 0 || list.size() == 0) return;
  list.mutableItems().back().set("omitted", omitted);
  request.warnings.push_back(fmt::format("the list is cut at {}; {} more were found", list.size(), omitted));
}

Value namedNode(const OpenStage& stage, NodeId node) {
  const Program program = stage.program();
  const NodeTraits& traits = program.traits.nodes[node];
  Value value = nodeValue(stage, node);
  if (program.dump.role(node) == Role::Call || program.dump.callee(node) != kNone)
    nameCallee(value, stage, node);
  if (unpacksArguments(program, node)) setText(value, "label", lookedUpCallee(program, node));
  if (program.dump.role(node) == Role::Parameter &&
      !contains(value["name"].string(), traits.debugName.text())) {
    value.set("label", traits.debugName.text());
  }
  if (program.dump.role(node) == Role::Lookup) setText(value, "label", traits.label.text());
  if (traits.weight) value.set("weight", true);
  if (isInput(program, node)) value.set("input", true);
  if (traits.backward) value.set("backward", true);
  setText(value, "format", traits.deviceFormat.text());
  setText(value, "device_type", traits.deviceType.text());
  const Frame* frame = program.traits.innermostUserFrame(node);
  if (frame == nullptr) frame = program.traits.innermostFrame(node);
  if (frame != nullptr) value.set("source", frameValue(*frame));
  return value;
}

Value& addChanges(Value& value, const OpenStage& stage, NodeId node) {
  const InputChange change = changeAt(stage.program(), node);
  Value was;
  setShape(was, "shape", parseShape(change.shape.text()));
  setText(was, "type", change.type.text());
  setText(was, "format", change.format.text());
  if (was.isNull()) return value;
  Value changes;
  for (const auto& [what, before] : was.members()) changes.push(what);
  return value.set("changes", std::move(changes)).set("was", std::move(was));
}

Value& addType(Value& value, const TypeDetails& type) {
  setText(value, "type", type.element);
  setShape(value, "shape", type.shape);
  setText(value, "type_text", shortened(type.text, kLongestText));
  setShape(value, "min_shape", type.minShape);
  setShape(value, "max_shape", type.maxShape);
  setText(value, "symbolic", type.symbolic);
  setText(value, "format", type.deviceFormat);
  setText(value, "device_type", type.deviceType);
  setShape(value, "device_shape", type.deviceShape);
  return value;
}

Value operandsValue(const OpenStage& stage, NodeId node, const Details& details) {
  constexpr size_t kMostOperands = 10000;
  Value operands = Value::list();
  for (uint32_t slot = 0; slot < std::min(details.operands.size(), kMostOperands); ++slot) {
    operands.push(operandValue(stage, node, slot, details.operands[slot]));
  }
  if (details.operands.size() > kMostOperands) {
    operands.mutableItems().back().set("omitted", details.operands.size() - kMostOperands);
  }
  return operands;
}

}  // namespace irnav
