#include "service/results.h"

#include <algorithm>

#include "support/text.h"

namespace irnav {
namespace {

std::string_view kindOf(Role role) {
  if (role == Role::Graph) return "graph";
  if (role == Role::Parameter) return "parameter";
  if (role == Role::Argument) return "argument";
  return role == Role::Declaration ? "declaration" : "node";
}

std::string_view targetName(const Dump& dump, const Reference& reference) {
  const auto targets = dump.targets(reference);
  const bool named = !targets.empty() && !dump.name(targets[0]).empty() &&
                     dump.name(targets[0]) == dump.name(targets.back());
  return named ? dump.name(targets[0]).text() : "?";
}

// The graph that a call is known to reach, else the value that it calls.
std::string_view calleeName(const Dump& dump, NodeId node) {
  std::string_view name;
  size_t hints = 0;
  std::string_view hinted;
  for (const Reference& reference : dump.references(node)) {
    if (reference.use == Use::Operand) break;
    if (reference.use == Use::Callee && dump.target(reference) != kNone) name = targetName(dump, reference);
    if (reference.use == Use::Hint && ++hints == 1 && dump.target(reference) != kNone)
      hinted = targetName(dump, reference);
  }
  return hints == 1 && !hinted.empty() ? hinted : name;
}

void appendOperands(const Dump& dump, NodeId node, std::string& text) {
  constexpr size_t kShown = 6;
  size_t shown = 0;
  uint32_t nextSlot = 0;
  text += '(';
  for (const Reference& reference : dump.references(node)) {
    if (reference.use != Use::Operand) continue;
    if (shown > 0) text += ", ";
    if (++shown > kShown) {
      text += "…";
      break;
    }
    if (reference.slot > nextSlot) text += "…, ";  // constants, which the skeleton does not hold
    text += targetName(dump, reference);
    nextSlot = reference.slot + 1;
  }
  text += ')';
}

Value located(const OpenStage& stage, uint32_t line, uint32_t column, size_t length, std::string text) {
  Value location;
  Value::Map& members = location.mutableMembers();
  members.reserve(5);
  members.emplace_back("path", stage.path());
  members.emplace_back("line", stage.fileLine(line));
  members.emplace_back("column", column);
  members.emplace_back("length", length);
  members.emplace_back("text", std::move(text));
  return location;
}

Value describedNode(const OpenStage& stage, NodeId id, std::string_view element,
                    const std::optional<Shape>& shape, std::string_view scope) {
  const Dump& dump = stage.dump();
  const Node node = dump.node(id);
  Value value = locationValue(stage, id);
  const auto setKnown = [&](std::string_view key, std::string_view text) {
    if (!text.empty()) value.set(key, text);
  };
  setKnown("kind", kindOf(node.role));
  setKnown("name", dump.name(id).text());
  setKnown("op", dump.op(id).text());
  if (node.role == Role::Call) setKnown("callee", calleeName(dump, id));
  setKnown("type", element);
  if (shape) value.set("shape", shapeValue(*shape));
  setKnown("scope", scope);
  if (node.graph != kNone && dump.graph(node.graph).header != kNone) {
    std::string_view graph = dump.name(dump.graph(node.graph).header).text();
    consume(graph, "@");
    setKnown("graph", graph);
  }
  return value;
}

}  // namespace

std::string shortDescription(const Dump& dump, NodeId node) {
  std::string text(dump.name(node).text());
  if (dump.role(node) == Role::Result) {
    const NodeId producer = dump.operand(node, 0);
    if (producer != kNone) return text + ", a result of " + std::string(dump.op(producer).text());
  }
  if (text.empty() && dump.role(node) == Role::Graph) text = dump.op(node).text();
  if (!dump.node(node).isOperation()) return std::string(kindOf(dump.role(node))) + " " + text;
  if (!text.empty()) text += " = ";
  text += dump.op(node).text();
  if (const auto callee = calleeName(dump, node); !callee.empty()) text.append(" ").append(callee);
  appendOperands(dump, node, text);
  return text;
}

Value locationValue(const OpenStage& stage, NodeId node) {
  const Dump& dump = stage.dump();
  const size_t length = (dump.name(node).empty() ? dump.op(node) : dump.name(node)).text().size();
  return located(stage, dump.node(node).line, dump.node(node).column, length, shortDescription(dump, node));
}

Value locationValue(const OpenStage& stage, const Reference& reference) {
  const Dump& dump = stage.dump();
  const NameSpan span = dump.spanOf(reference);
  return located(stage, span.line, span.column, span.length, shortDescription(dump, dump.owner(reference)));
}

Value usesValue(const OpenStage& stage, std::span<const NodeId> nodes) {
  const Dump& dump = stage.dump();
  const std::vector<ReferenceId> uses = dump.findUses(nodes);
  Value locations = Value::list();
  locations.mutableItems().reserve(uses.size());
  for (const ReferenceId id : uses) {
    const Reference& use = dump.references()[id];
    // A second declaration of a parameter points at the first, but does not use it.
    const NameSpan span = dump.spanOf(use);
    const Node user = dump.node(dump.owner(use));
    if (span.length == 0 || (span.line == user.line && span.column == user.column)) continue;
    locations.push(locationValue(stage, use));
    if (dump.targets(use).size() > 1) locations.mutableItems().back().set("ambiguous", true);
  }
  return locations;
}

Value nodeValue(const OpenStage& stage, NodeId node) {
  const NodeTraits& traits = stage.traits().nodes[node];
  return describedNode(stage, node, traits.element.text(), parseShape(traits.shape.text()),
                       traits.scope.text());
}

Value nodeValue(const OpenStage& stage, NodeId node, const Details& details) {
  return describedNode(stage, node, details.result.element, details.result.shape, details.scope);
}

Value frameValue(const Frame& frame) {
  Value value =
      Value::map({{"path", frame.path}, {"line", frame.line}, {"column", std::max(frame.column, 1U)}});
  if (frame.column > 0 || frame.endLine > frame.line) value.set("end_line", frame.endLine);
  if (frame.endColumn > 0) value.set("end_column", frame.endColumn);
  return std::move(value.set("text", trim(frame.text)).set("user", frame.user).set("shared", frame.shared));
}

Value shapeValue(const Shape& shape) { return Value::List(shape.begin(), shape.end()); }

}  // namespace irnav
