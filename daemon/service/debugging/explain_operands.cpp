#include "service/debugging/explain_operands.h"

#include <algorithm>

#include "analysis/flow/operands.h"
#include "service/debugging/subjects.h"
#include "service/debugging/trace_steps.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kTracedOperands = 24;
constexpr size_t kLongestChain = 16;

}  // namespace

OperandTracer::OperandTracer(const Request& request, const OpenStage& stage)
    : stage_(stage),
      task_(request.task),
      program_(stage.program()),
      calls_(callGraphOf(request, stage)),
      evaluation_(program_, *calls_) {}

void OperandTracer::addOperands(Value& value, NodeId node) {
  tracedTensors_ = tracedOthers_ = 0;
  if (const NodeId method = methodOf(program_, node); method != kNone)
    value.set("receiver", tracedObject(method));
  value.set("operands", tracedOperands(node));
  if (evaluation_.showsFirstIteration(node)) value.set("first_iteration", true);
}

// NOLINTBEGIN(misc-no-recursion): each level counts against kTracedOperands
Value OperandTracer::tracedOperands(NodeId node) {
  Value operands = operandsValue(stage_, node, stage_.details(node));
  const NodeId method = methodOf(program_, node);
  for (Value& operand : operands.mutableItems()) {
    const bool isMethod = method != kNone && program_.dump.operand(node, operand["slot"].integer()) == method;
    if (!isMethod) addHistory(operand, node);
  }
  return operands;
}

Value OperandTracer::tracedObject(NodeId lookup) {
  Value object = operandsValue(stage_, lookup, stage_.details(lookup)).at(0);
  if (object.isNull()) return object;
  addHistory(object, lookup);
  std::erase_if(object.mutableMembers(), [](const Value::Member& member) { return member.first == "slot"; });
  return object;
}

void OperandTracer::addHistory(Value& operand, NodeId user) {
  const NodeId start = program_.dump.operand(user, operand["slot"].integer());
  if (start == kNone || operand["ordering"].flag()) return;
  const bool data = operand.has("shape") || contains(operand["type_text"].string(), "Tensor");
  if ((data ? tracedTensors_ : tracedOthers_)++ >= kTracedOperands) {
    if (data) operand.set("untraced", true);
    return;
  }
  const Lineage lineage = lineageOf(program_, *calls_, evaluation_, start, task_);
  if (data) addChain(operand, user, lineage);
  const NodeId maker = operand.has("shape") ? kNone : makerOf(program_, evaluation_, lineage);
  if (maker == kNone || evaluation_.showsFirstIteration(maker) != evaluation_.showsFirstIteration(user))
    return;
  if (data && program_.dump.role(maker) == Role::MakeTuple) {
    operand.set("elements", tracedOperands(maker));
  } else if (!data && objectOf(program_, maker) != kNone) {
    operand.set("read_from", tracedObject(maker).set("attribute", program_.traits.nodes[maker].label.text()));
  }
}
// NOLINTEND(misc-no-recursion)

void OperandTracer::addChain(Value& operand, NodeId user, const Lineage& lineage) const {
  Value chain = Value::list();
  const size_t shown = std::min(lineage.size(), kLongestChain);
  for (size_t at = 0; at + 1 < shown; ++at) chain.push(linkValue(lineage[at]));
  if (shown < lineage.size()) chain.mutableItems().back().set("omitted", lineage.size() - shown);
  chain.push(linkValue(lineage.back()));
  addEnd(chain.mutableItems().back(), lineage.back().step.node);
  operand.set("upstream", std::move(chain));

  // The shape that the statement shows may not be the one that failed.
  if (!operand.has("shape") || evaluation_.showsFirstIteration(user)) return;
  const auto origin =
      originOf(program_, evaluation_, lineage, shapeText(operand["shape"]), operand["type"].string());
  if (!origin) return;
  Value value = linkValue(lineage[origin->link]);
  if (origin->inLoop) value.set("in_loop", true);
  if (origin->inEarlierIteration) value.set("earlier_iteration", true);
  operand.set("origin", std::move(value));
}

Value OperandTracer::linkValue(const Ancestor& link) const {
  Value value = stepValue(stage_, link.step);
  if (evaluation_.showsFirstIteration(link.step.node)) value.set("first_iteration", true);
  if (evaluation_.isLoopVariable(link.step.node)) value.set("loop_variable", true);
  if (link.startsLoop) value.set("starts_loop", true);
  if (link.oneOf > 1) value.set("one_of", link.oneOf);
  return value;
}

// Says why a chain ends at a parameter that is no input.
void OperandTracer::addEnd(Value& last, NodeId node) const {
  const Dump& dump = program_.dump;
  if (dump.role(node) != Role::Parameter || last["input"].flag() || last["weight"].flag()) return;
  const auto bindings = calls_->bindingsTo(node);
  if (bindings.size() == 1 && referenceAtSlot(dump, bindings[0].site, bindings[0].slot) == nullptr) {
    last.set("constant_at", locationValue(stage_, bindings[0].site));
  } else if (std::ranges::all_of(bindings, [&](const CallGraph::Binding& binding) {
               return operandAt(dump, binding.site, binding.slot).empty();
             })) {
    last.set("argument_unknown", true);
  }
}

Value OperandTracer::branchesOf(NodeId call) const {
  const Dump& dump = program_.dump;
  Value branches = Value::list();
  for (const CallGraph::Edge& edge : calls_->calleesOf(call)) {
    const Graph& graph = dump.graph(edge.graph);
    if (graph.result == kNone || branches.size() == kTracedOperands) continue;
    Value branch = namedNode(stage_, graph.result);
    if (graph.kind == GraphKind::Then) branch.set("when", true);
    if (graph.kind == GraphKind::Else) branch.set("when", false);
    const NodeId producer = producerOf(dump, dump.operand(graph.result, 0));
    branch.set("value", producer != kNone
                            ? namedNode(stage_, producer)
                            : operandsValue(stage_, graph.result, stage_.details(graph.result)).at(0));
    branches.push(std::move(branch));
  }
  return branches;
}

}  // namespace irnav
