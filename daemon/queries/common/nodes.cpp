#include "queries/common/nodes.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/operands.h"
#include "analysis/provenance/provenance.h"
#include "analysis/shapes/inference.h"
#include "analysis/viewing/positions.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLongestText = 2000;

std::pair<NodeKind, std::string_view> kindOf(Role role) {
  if (role == Role::Graph) return {NodeKind::Graph, "graph"};
  if (role == Role::Parameter) return {NodeKind::Parameter, "parameter"};
  if (role == Role::Argument) return {NodeKind::Argument, "argument"};
  if (role == Role::Declaration) return {NodeKind::Declaration, "declaration"};
  return {NodeKind::Node, "node"};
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

std::string statementText(const Dump& dump, NodeId node, std::string_view op, std::string_view callee) {
  std::string text(dump.name(node).text());
  text.append(text.empty() ? "" : " = ").append(op).append(callee.empty() ? "" : " ").append(callee);
  appendOperands(dump, node, text);
  return text;
}

// The name under which the callee was looked up; else that of a graph which the dump only numbers, or lacks.
std::string betterCalleeName(const OpenStage& stage, NodeId call) {
  if (const auto name = lookedUpCallee(stage.program(), call); !name.empty()) return std::string(name);
  const NodeId callee = stage.dump().callee(call);
  if (callee != kNone && stage.dump().failure() && stage.dump().node(callee).isOperation()) {
    // The operator may be made in place, as in ops.Reshape()(x, shape).
    std::string made(classMadeBy(stage.program(), callee));
    if (made.empty() && stage.dump().role(callee) == Role::Compute) made = stage.details(callee).madeClass;
    if (!made.empty()) return made;
  }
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
void nameCallee(NodeInfo& info, const OpenStage& stage, NodeId call) {
  const Dump& dump = stage.dump();
  info.branch = dump.callee(call) != kNone && dump.role(dump.callee(call)) == Role::Switch;
  const std::string name = betterCalleeName(stage, call);
  if (name.empty()) return;
  info.callee = name;
  info.text =
      name.starts_with('@') ? statementText(dump, call, info.op, name) : statementText(dump, call, name, "");
}

Operand operandOf(const OpenStage& stage, NodeId node, uint32_t slot, const OperandDetails& stated) {
  constexpr size_t kMostCandidates = 100;
  const Reference* reference = referenceAtSlot(stage.dump(), node, slot);
  const auto targets = operandAt(stage.dump(), node, slot);
  Operand operand;
  if (targets.size() == 1) {
    operand = {fullNode(stage, targets[0])};
    const NodeId producer = producerOf(stage.dump(), targets[0]);
    if (producer != targets[0]) operand.producer = std::make_shared<NodeInfo>(nodeInfo(stage, producer));
  } else {
    operand = {{reference == nullptr ? locationOf(stage, node) : locationOf(stage, *reference)}};
    const NodeKind unresolved = targets.empty() ? NodeKind::Undefined : NodeKind::Ambiguous;
    operand.kind = reference == nullptr ? NodeKind::Constant : unresolved;
    operand.text = shortened(stated.text, kLongestText);
    for (const NodeId target : targets.first(std::min(targets.size(), kMostCandidates)))
      operand.candidates.push_back(locationOf(stage, target));
  }
  operand.slot = slot;
  operand.written = shortened(stated.text, kLongestText);
  addType(operand.type, stated.type);
  operand.meaning = stated.meaning;
  operand.strategy = stated.strategy;
  operand.ordering = stated.ordering;
  return operand;
}

}  // namespace

std::string shortDescription(const Dump& dump, NodeId node) {
  if (dump.node(node).isOperation())
    return statementText(dump, node, dump.op(node).text(), calleeName(dump, node));
  std::string_view name = dump.name(node).text();
  if (const NodeId producer = dump.role(node) == Role::Result ? dump.operand(node, 0) : kNone;
      producer != kNone)
    return fmt::format("{}, a result of {}", name, dump.op(producer).text());
  if (name.empty() && dump.role(node) == Role::Graph) name = dump.op(node).text();
  return fmt::format("{} {}", kindOf(dump.role(node)).second, name);
}

Location locationAt(const OpenStage& stage, LineColumn start, size_t length, std::string text) {
  const auto [line, column] = stage.filePlace(start);
  return {{stage.path(), line, column}, stage.fileLength(start, length), std::move(text)};
}

Location locationOf(const OpenStage& stage, NodeId node) {
  const Dump& dump = stage.dump();
  const size_t length = (dump.name(node).empty() ? dump.op(node) : dump.name(node)).text().size();
  return locationAt(stage, {dump.node(node).line, dump.node(node).column}, length,
                    shortDescription(dump, node));
}

Location locationOf(const OpenStage& stage, const Reference& reference) {
  const Dump& dump = stage.dump();
  const NameSpan span = dump.spanOf(reference);
  return locationAt(stage, {span.line, span.column}, span.length,
                    shortDescription(dump, dump.owner(reference)));
}

NodeInfo bareNode(const OpenStage& stage, NodeId node) {
  const Dump& dump = stage.dump();
  return {locationOf(stage, node), kindOf(dump.role(node)).first, std::string(dump.name(node).text()),
          std::string(dump.op(node).text())};
}

NodeInfo nodeInfo(const OpenStage& stage, NodeId node) {
  const Dump& dump = stage.dump();
  const NodeTraits& traits = stage.traits().nodes[node];
  NodeInfo info = bareNode(stage, node);
  if (dump.role(node) == Role::Call) info.callee = calleeName(dump, node);
  info.type.element = traits.element.text();
  info.type.shape = parseShape(traits.shape.text());
  info.scope = traits.scope.text();
  if (const NodeId header = headerOf(dump, dump.node(node).graph); header != kNone) {
    std::string_view graph = dump.name(header).text();
    consume(graph, "@");
    info.graph = graph;
  }
  return info;
}

NodeInfo fullNode(const OpenStage& stage, NodeId node) {
  const Program program = stage.program();
  const NodeTraits& traits = program.traits.nodes[node];
  const Role role = program.dump.role(node);
  NodeInfo info = nodeInfo(stage, node);
  if (role == Role::Call || program.dump.callee(node) != kNone) nameCallee(info, stage, node);
  if (unpacksArguments(program, node)) info.label = lookedUpCallee(program, node);
  if (role == Role::Parameter && !contains(info.name, traits.debugName.text()))
    info.label = traits.debugName.text();
  if (role == Role::Lookup) info.label = traits.label.text();
  info.weight = traits.weight;
  info.input = isInput(program, node);
  info.backward = traits.backward;
  info.type.deviceType = traits.deviceType.text();
  info.type.deviceFormat = traits.deviceFormat.text();
  info.type.plainLayout = traits.plainLayout;
  addInferredType(info.type, stage, node);
  addOrigin(info, stage, node);
  return info;
}

ChangingNode changingNode(const OpenStage& stage, NodeId node) {
  const InputChange change = changeAt(stage.program(), node);
  FormerType was = {parseShape(change.shape.text()), std::string(change.type.text()),
                    std::string(change.format.text())};
  if (!was.shape && was.type.empty() && was.format.empty()) return {fullNode(stage, node)};
  return {fullNode(stage, node), std::move(was)};
}

std::optional<FrameInfo> sourceOf(const OpenStage& stage, NodeId node) {
  const std::optional<Frame> frame = stage.provenance().source(node);
  if (!frame) return std::nullopt;
  FrameInfo info = frameInfo(*frame);
  info.origin = frameOriginOf(stage, node, 0);
  return info;
}

void addOrigin(NodeInfo& info, const OpenStage& stage, NodeId node) {
  info.source = sourceOf(stage, node);
  info.cell = stage.provenance().cell(node);
  // A gradient that was lowered to other operators has lost its marks.
  info.backward = info.backward || stage.provenance().nodes[node].basis == Basis::Forward;
}

FrameOrigin frameOriginOf(const OpenStage& stage, NodeId node, size_t index) {
  const Basis basis = stage.provenance().nodes[node].basis;
  if (basis == Basis::Forward) return FrameOrigin::Forward;
  if (basis == Basis::Served) return FrameOrigin::Served;
  if (basis == Basis::Fused) return FrameOrigin::Fused;
  const auto printed = stage.traits().stacksOf(node);
  const bool isMerged = basis == Basis::Printed && !printed.empty() && printed[0].kind == Stack::Kind::Merged;
  return index > 0 || isMerged ? FrameOrigin::Merged : FrameOrigin::Own;
}

const Abstract* correctedTensor(const OpenStage& stage, NodeId node) {
  const Semantics* semantics = stage.dump().role(node) == Role::Graph ? nullptr : stage.semantics();
  if (semantics == nullptr || (semantics->stated[node] && semantics->partition != Partition::Stale))
    return nullptr;
  return stage.inference().correction(*semantics, node);
}

void addInferredType(TypeDetails& type, const OpenStage& stage, NodeId node) {
  if (const Abstract* tensor = correctedTensor(stage, node)) {
    type.inferredShape = tensor->shape;
    type.inferredElement = tensor->element.name;
  }
}

FrameInfo frameInfo(const Frame& frame) {
  FrameInfo info = {{frame.path, frame.line, std::max(frame.column, 1U)}};
  if (frame.column > 0 || frame.endLine > frame.line) info.endLine = frame.endLine;
  if (frame.endColumn > 0) info.endColumn = frame.endColumn;
  info.text = trim(frame.text);
  info.user = frame.user;
  info.shared = frame.shared;
  return info;
}

StageInfo stageInfo(const Stage& stage) { return {{stage.path, stage.line}, stage.name}; }

void addType(TypeDetails& known, const TypeDetails& stated) {
  TypeDetails merged = stated;
  merged.text = shortened(stated.text, kLongestText);
  if (merged.element.empty()) merged.element = known.element;
  if (!merged.shape) merged.shape = known.shape;
  merged.inferredShape = known.inferredShape;
  merged.inferredElement = known.inferredElement;
  if (merged.deviceType.empty()) merged.deviceType = known.deviceType;
  if (merged.deviceFormat.empty()) {
    merged.deviceFormat = known.deviceFormat;
    merged.plainLayout = known.plainLayout;
  }
  known = std::move(merged);
}

Listing<Operand> operandsOf(const OpenStage& stage, NodeId node, const Details& details) {
  constexpr size_t kMostOperands = 10000;
  Listing<Operand> operands;
  for (uint32_t slot = 0; slot < details.operands.size(); ++slot) {
    if (operands.admits(kMostOperands))
      operands.push_back(operandOf(stage, node, slot, details.operands[slot]));
  }
  return operands;
}

}  // namespace irnav
