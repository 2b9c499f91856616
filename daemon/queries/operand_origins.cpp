#include "queries/operand_origins.h"

#include <algorithm>

#include "analysis/flow/operands.h"
#include "queries/common/selection.h"

namespace irnav {
namespace {

constexpr size_t kTracedOperands = 24;

}  // namespace

bool TracedInputs::showsTensor() const {
  return receiver || std::ranges::any_of(operands, [](const TracedOperand& operand) {
           return operand.type.shape || !operand.upstream.empty() || operand.readFrom;
         });
}

OperandTracer::OperandTracer(const Request& request, const OpenStage& stage)
    : stage_(stage),
      task_(request.task),
      program_(stage.program()),
      calls_(callGraphOf(request, stage)),
      evaluation_(program_, *calls_),
      arguments_(program_, *calls_, evaluation_) {}

TracedInputs OperandTracer::inputsOf(NodeId node) {
  tracedTensors_ = tracedOthers_ = 0;
  const NodeId method = methodOf(program_, node);
  return {method == kNone ? std::nullopt : tracedObject(method), tracedOperands(node),
          evaluation_.showsFirstIteration(node)};
}

// The recursion through these functions ends, because each level counts against kTracedOperands.
Listing<TracedOperand> OperandTracer::tracedOperands(NodeId node) {
  Listing<Operand> plain = operandsOf(stage_, node, stage_.details(node));
  const NodeId method = methodOf(program_, node);
  Listing<TracedOperand> operands = {{}, plain.omitted};
  for (uint32_t slot = 0; slot < plain.size(); ++slot) {
    operands.push_back({std::move(plain[slot])});
    if (method == kNone || program_.dump.operand(node, slot) != method)
      addHistory(operands.back(), node, slot);
  }
  return operands;
}

std::optional<TracedOperand> OperandTracer::tracedObject(NodeId lookup) {
  const Listing<Operand> operands = operandsOf(stage_, lookup, stage_.details(lookup));
  if (operands.empty()) return std::nullopt;
  TracedOperand object = {operands[0]};
  addHistory(object, lookup, 0);
  object.slot.reset();
  return object;
}

void OperandTracer::addHistory(TracedOperand& operand, NodeId user, uint32_t slot) {
  const NodeId start = program_.dump.operand(user, slot);
  if (start == kNone || operand.ordering) return;
  const bool data = operand.type.shape || operand.type.containsTensor;
  if ((data ? tracedTensors_ : tracedOthers_)++ >= kTracedOperands) {
    operand.untraced = data;
    return;
  }
  if (addKeywords(operand, start)) return;
  if (!data) addMaker(operand, {user, slot});
  const Lineage lineage = lineageOf(program_, *calls_, evaluation_, start, task_);
  if (data) addChain(operand, user, lineage);
  const NodeId maker = operand.type.shape ? kNone : makerOf(program_, evaluation_, lineage);
  if (maker == kNone || evaluation_.showsFirstIteration(maker) != evaluation_.showsFirstIteration(user))
    return;
  if (data && program_.dump.role(maker) == Role::MakeTuple) {
    operand.elements = std::make_shared<Listing<TracedOperand>>(tracedOperands(maker));
  } else if (auto object = !data && objectOf(program_, maker) != kNone ? tracedObject(maker) : std::nullopt) {
    object->attribute = program_.traits.nodes[maker].label.text();
    operand.readFrom = std::make_shared<TracedOperand>(std::move(*object));
  }
}

bool OperandTracer::addKeywords(TracedOperand& operand, NodeId holder) {
  Listing<TracedOperand> values;
  for (const auto& [name, slot] : arguments_.keywordsOf(holder)) {
    const Listing<Operand> stated = operandsOf(stage_, slot.node, stage_.details(slot.node));
    if (slot.index >= stated.size() || !values.admits(kTracedOperands)) continue;
    TracedOperand& value = values.emplace_back(TracedOperand{stated[slot.index]});
    value.keyword = name;
    if (value.kind == NodeKind::Constant) value.literal = stage_.reader().literalOf(value.written);
    addHistory(value, slot.node, slot.index);
  }
  if (!values.empty()) operand.elements = std::make_shared<Listing<TracedOperand>>(std::move(values));
  return operand.elements != nullptr;
}

// A value without a tensor has no shape to follow, so its origin is simply the statement that made it.
void OperandTracer::addMaker(TracedOperand& operand, Slot slot) const {
  const Slot first = arguments_.firstSlotOf(slot);
  const NodeId maker = program_.dump.operand(first.node, first.index);
  if (referenceAtSlot(program_.dump, first.node, first.index) == nullptr) {
    operand.origin = upstreamStep({{first.node}});
    operand.origin->constantAt = locationOf(stage_, first.node);
    const auto constants = program_.traits.constants(first.node);
    if (first.index < constants.size())
      operand.literal = stage_.reader().literalOf(constants[first.index].text());
  } else if (maker != kNone && (program_.dump.node(maker).isOperation() || isInput(program_, maker))) {
    operand.origin = upstreamStep({{maker}});
  }
}

void OperandTracer::nameCallee(NodeInfo& info, NodeId call) const {
  const NodeId callee = program_.dump.callee(call);
  if (callee == kNone || program_.dump.role(callee) != Role::Parameter) return;
  const auto bindings = calls_->bindingsTo(callee);
  if (bindings.size() != 1) return;
  const Slot first = arguments_.firstSlotOf({bindings[0].site, bindings[0].slot});
  const NodeId function = program_.dump.operand(first.node, first.index);
  if (function == kNone) return;
  const bool isLookup = program_.dump.role(function) == Role::Lookup;
  const std::string_view name =
      isLookup ? program_.traits.nodes[function].label.text() : classMadeBy(program_, function);
  if (!name.empty()) info.callee = name;
}

void OperandTracer::addChain(TracedOperand& operand, NodeId user, const Lineage& lineage) const {
  constexpr size_t kLongestChain = 16;
  const size_t shown = std::min(lineage.size(), kLongestChain);
  for (size_t at = 0; at + 1 < shown; ++at) operand.upstream.push_back(upstreamStep(lineage[at]));
  if (shown < lineage.size()) operand.upstream.back().skipped = lineage.size() - shown;
  UpstreamStep& last = operand.upstream.emplace_back(upstreamStep(lineage.back()));
  const LineageEnd end = endOf(program_, *calls_, lineage);
  if (end.constantAt != kNone) last.constantAt = locationOf(stage_, end.constantAt);
  last.argumentUnknown = end.argumentUnknown;

  // The shape that the statement shows may not be the one that failed.
  if (!operand.type.shape || evaluation_.showsFirstIteration(user)) return;
  const auto origin =
      originOf(program_, evaluation_, lineage, formatShape(*operand.type.shape), operand.type.element);
  if (!origin) return;
  UpstreamStep& maker = operand.origin.emplace(upstreamStep(lineage[origin->link]));
  maker.inLoop = origin->inLoop;
  maker.earlierIteration = origin->inEarlierIteration;
}

UpstreamStep OperandTracer::upstreamStep(const Ancestor& link) const {
  UpstreamStep step = {flowStep(stage_, link.step), evaluation_.showsFirstIteration(link.step.node),
                       evaluation_.isLoopVariable(link.step.node), link.startsLoop};
  if (link.oneOf > 1) step.oneOf = link.oneOf;
  return step;
}

std::vector<BranchResult> OperandTracer::branchesOf(NodeId call) const {
  const Dump& dump = program_.dump;
  std::vector<BranchResult> branches;
  for (const CallGraph::Edge& edge : calls_->calleesOf(call)) {
    const Graph& graph = dump.graph(edge.graph);
    if (graph.result == kNone || branches.size() == kTracedOperands) continue;
    BranchResult& branch = branches.emplace_back(BranchResult{fullNode(stage_, graph.result)});
    if (graph.kind == GraphKind::Then || graph.kind == GraphKind::Else)
      branch.when = graph.kind == GraphKind::Then;
    if (const NodeId producer = producerOf(dump, dump.operand(graph.result, 0)); producer != kNone) {
      branch.value = {fullNode(stage_, producer)};
    } else if (const auto returned = operandsOf(stage_, graph.result, stage_.details(graph.result));
               !returned.empty()) {
      branch.value = returned[0];
    }
  }
  return branches;
}

}  // namespace irnav
