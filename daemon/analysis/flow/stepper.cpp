#include "analysis/flow/stepper.h"

#include <algorithm>
#include <utility>

#include "analysis/flow/operands.h"

namespace irnav {
namespace {

using Mode = WalkState::Mode;

// Past these, a walk takes the whole tuple instead of one item: more than needed, but never less.
constexpr uint32_t kTupleDepth = 8;
constexpr uint32_t kNestingsPerNode = 8;

}  // namespace

Stepper::Stepper(const Program& program, const CallGraph& calls, bool down, bool all)
    : program_(program), dump_(program.dump), calls_(calls), down_(down), all_(all) {
  const auto& failure = dump_.failure();
  if (!failure) return;
  for (const Failure::Step& step : failure->stack) onStack_.insert(step.node);
}

WalkState Stepper::startAt(NodeId node) {
  all_ = all_ || program_.traits.nodes[node].ordering || dump_.role(node) == Role::Effect;
  GraphId graph = dump_.node(node).graph;
  while (graph != kNone && open_.insert(graph).second) graph = dump_.graph(graph).parent;
  return {node};
}

bool Stepper::shows(const WalkState& position) const {
  const Role role = dump_.role(position.node);
  if (all_) return true;
  if (role == Role::Return) return down_ && calls_.callersOf(dump_.node(position.node).graph).empty();
  if (position.mode == Mode::Function) {
    return role != Role::Switch && role != Role::Partial && role != Role::Lookup && role != Role::Graph &&
           role != Role::MakeTuple && !isPlumbing(program_, position.node);
  }
  if (!down_ && role == Role::MakeTuple && position.items != 0) return false;
  return !isPlumbing(program_, position.node);
}

void Stepper::step(const WalkState& from, std::vector<WalkState>& next) {
  const auto first = static_cast<ptrdiff_t>(next.size());
  down_ ? stepDown(from, next) : stepUp(from, next);
  const auto isAside = [&](const WalkState& position) {
    const Role role = dump_.role(position.node);
    return role == Role::Declaration ||
           (!all_ && (role == Role::Effect || program_.traits.nodes[position.node].ordering));
  };
  next.erase(std::remove_if(next.begin() + first, next.end(), isAside), next.end());
}

uint32_t Stepper::pushItem(NodeId node, uint32_t items, uint32_t index) {
  if (items != 0 && (items_[items].depth >= kTupleDepth || ++nestings_[node] > kNestingsPerNode)) items = 0;
  const auto [known, added] = itemIds_.emplace(uint64_t{items} << 32 | index, items_.size());
  if (added) items_.push_back({index, items, items_[items].depth + 1});
  return known->second;
}

bool Stepper::enter(GraphId graph, NodeId call) {
  return dump_.graph(graph).result != kNone && entered_.emplace(graph, call).first->second == call;
}

NodeId Stepper::enteredThrough(GraphId graph) const {
  const auto found = entered_.find(graph);
  return found == entered_.end() || open_.contains(graph) ? kNone : found->second;
}

void Stepper::addOperand(NodeId node, uint32_t slot, WalkState like, std::vector<WalkState>& next) const {
  for (const NodeId target : operandAt(dump_, node, slot)) {
    like.node = target;
    next.push_back(like);
  }
}

void Stepper::addOperands(NodeId node, uint32_t firstSlot, WalkState like,
                          std::vector<WalkState>& next) const {
  for (const Reference& reference : dump_.references(node)) {
    if (!carriesValue(reference.use) || reference.slot < firstSlot) continue;
    for (const NodeId target : dump_.targets(reference)) {
      like.node = target;
      next.push_back(like);
    }
  }
}

void Stepper::stepUp(const WalkState& from, std::vector<WalkState>& next) {
  const NodeId node = from.node;
  const WalkState same{.items = from.items, .mode = from.mode};
  switch (dump_.role(node)) {
    case Role::Graph:
      if (const GraphId graph = dump_.node(node).graph; open_.contains(graph) && from.mode == Mode::Value) {
        if (dump_.graph(graph).result != kNone) next.push_back({dump_.graph(graph).result});
      }
      return;
    case Role::Parameter:
      addOperands(node, 0, same, next);
      return upFromParameter(from, next);
    case Role::Call:
      return upFromCall(from, next);
    case Role::Switch:
      addOperands(node, 1, same, next);
      if (all_ || from.mode == Mode::Value) addOperand(node, 0, {}, next);
      return;
    case Role::Partial:
      addOperands(node, 1, {}, next);
      return addOperand(node, 0, {.mode = Mode::Function}, next);
    case Role::PassThrough:
      addOperand(node, 0, same, next);
      if (all_) addOperands(node, 1, {}, next);
      return;
    case Role::Return:
    case Role::Result:
      return addOperands(node, 0, same, next);
    case Role::TupleItem:
      if (const int32_t item = program_.traits.nodes[node].item; item >= 0) {
        return addOperand(node, 0, {.items = pushItem(node, from.items, item), .mode = from.mode}, next);
      }
      break;
    case Role::MakeTuple:
      if (from.items == 0) return addOperands(node, 0, same, next);
      return addOperand(node, items_[from.items].index, {.items = items_[from.items].rest, .mode = from.mode},
                        next);
    default:
      break;
  }
  addOperands(node, 0, {}, next);
}

void Stepper::upFromParameter(const WalkState& from, std::vector<WalkState>& next) {
  const GraphId graph = dump_.node(from.node).graph;
  const NodeId call = enteredThrough(graph);
  auto bindings = calls_.bindingsTo(from.node, call);
  const bool exact = !bindings.empty();
  if (!exact) bindings = calls_.bindingsTo(from.node);
  // What the call did not pass, a Partial did: the one beside the call, if there is one.
  const auto isBeside = [&](const CallGraph::Binding& binding) {
    return dump_.role(binding.site) == Role::Partial &&
           dump_.node(binding.site).graph == dump_.node(call).graph;
  };
  const bool onlyBeside = call != kNone && !exact && std::ranges::any_of(bindings, isBeside);
  for (const CallGraph::Binding& binding : bindings) {
    if (onlyBeside && !isBeside(binding)) continue;
    if (call == kNone) open_.insert(dump_.node(binding.site).graph);
    addOperand(binding.site, binding.slot, {.items = from.items, .mode = from.mode, .via = binding.site},
               next);
  }
}

void Stepper::upFromCall(const WalkState& from, std::vector<WalkState>& next) {
  const auto callees = calls_.calleesOf(from.node);
  bool opaque = callees.empty();
  for (const CallGraph::Edge& edge : callees) {
    if (!returnedBefore(from.node) && enter(edge.graph, from.node)) {
      for (const NodeId node : dump_.body(edge.graph)) {
        if (dump_.role(node) == Role::Return) next.push_back({node, from.items, from.mode});
      }
    } else {
      opaque = true;
    }
  }
  if (opaque) addOperands(from.node, 0, {}, next);
  if (const NodeId captured = callees.empty() ? likelyCaptured(from.node) : kNone; captured != kNone) {
    next.push_back({.node = captured, .assumed = true});
  }
  if (!opaque && !all_) return;
  for (const Reference& reference : dump_.references(from.node)) {
    if (reference.use != Use::Callee) continue;
    for (const NodeId callee : dump_.targets(reference)) {
      if (dump_.role(callee) != Role::Graph) next.push_back({.node = callee, .mode = Mode::Function});
    }
  }
}

// In a loop, a call's result can be that of an earlier iteration, while the graph is that of the failing one.
bool Stepper::returnedBefore(NodeId call) const {
  return onStack_.contains(call) && !program_.traits.nodes[call].type.empty();
}

// A parameter that only the missing branches use has no type, but what is passed to it has.
NodeId Stepper::typedAs(NodeId node) const {
  const auto bindings = calls_.bindingsTo(node);
  if (!program_.traits.nodes[node].type.empty() || bindings.empty()) return node;
  const NodeId argument = dump_.operand(bindings[0].site, bindings[0].slot);
  return argument == kNone ? node : argument;
}

// A failure dump leaves out the branches that are finished, and with them what they captured. The nearest
// value of the result's type is what an `if` most often hands on.
NodeId Stepper::likelyCaptured(NodeId call) const {
  constexpr size_t kLookBack = 256;
  const NodeId callee = dump_.callee(call);
  const NodeTraits& result = program_.traits.nodes[call];
  if (callee == kNone || dump_.role(callee) != Role::Switch || result.operandCount > 0) return kNone;
  if (result.shape.empty()) return kNone;
  size_t looked = 0;
  const auto nearestIn = [&](std::span<const NodeId> nodes) {
    for (size_t at = nodes.size(); at > 0 && ++looked < kLookBack; --at) {
      const NodeTraits& other = program_.traits.nodes[typedAs(nodes[at - 1])];
      if (other.shape == result.shape && other.element == result.element && !other.weight)
        return nodes[at - 1];
    }
    return kNone;
  };
  GraphId graph = dump_.node(call).graph;
  if (graph == kNone) return kNone;
  const auto body = dump_.body(graph);
  NodeId found = nearestIn(body.first(std::ranges::lower_bound(body, call) - body.begin()));
  for (; found == kNone && graph != kNone && ++looked < kLookBack; graph = dump_.graph(graph).parent) {
    found = nearestIn(dump_.parameters(graph));
  }
  return found;
}

void Stepper::stepDown(const WalkState& from, std::vector<WalkState>& next) {
  if (from.mode == Mode::Argument) return downFromArgument(from, next);
  if (dump_.role(from.node) == Role::Return) return downFromReturn(from, next);
  for (const ReferenceId use : dump_.uses(from.node)) downInto(from, dump_.references()[use], next);
}

void Stepper::downInto(const WalkState& from, const Reference& use, std::vector<WalkState>& next) {
  if (!carriesValue(use.use) && use.use != Use::Callee) return;
  WalkState to{dump_.owner(use)};
  switch (use.use == Use::Operand ? dump_.role(to.node) : Role::Compute) {
    case Role::Call:
    case Role::Partial:
    case Role::Lookup:
      if (!calls_.bindingsFrom(to.node, use.slot).empty())
        to = {to.node, from.items, Mode::Argument, use.slot};
      break;
    case Role::PassThrough:
      if (use.slot > 0 && !all_) return;
      if (use.slot == 0) to.items = from.items;
      break;
    case Role::Switch:
      if (use.slot > 0) to.items = from.items;
      break;
    case Role::Return:
    case Role::Parameter:
      to.items = from.items;
      break;
    case Role::MakeTuple:
      to.items = pushItem(to.node, from.items, use.slot);
      break;
    case Role::TupleItem: {
      const int32_t item = program_.traits.nodes[to.node].item;
      if (from.items == 0 || item < 0 || use.slot > 0) break;
      if (std::cmp_not_equal(items_[from.items].index, item)) return;
      to.items = items_[from.items].rest;
      break;
    }
    default:
      break;
  }
  next.push_back(to);
}

void Stepper::downFromArgument(const WalkState& from, std::vector<WalkState>& next) {
  const bool partial = dump_.role(from.node) != Role::Call;
  for (const CallGraph::Binding& binding : calls_.bindingsFrom(from.node, from.slot)) {
    const GraphId graph = dump_.node(binding.parameter).graph;
    if (partial) open_.insert(graph);
    next.push_back({.node = binding.parameter, .items = from.items, .via = from.node});
    if (!partial && !enter(graph, from.node)) next.push_back({from.node});
  }
}

void Stepper::downFromReturn(const WalkState& from, std::vector<WalkState>& next) {
  const GraphId graph = dump_.node(from.node).graph;
  if (const NodeId call = enteredThrough(graph); call != kNone) return next.push_back({call, from.items});
  for (const CallGraph::Edge& edge : calls_.callersOf(graph)) {
    // A branch that only captured the value returns into a graph that was entered, and must stay so.
    if (open_.contains(graph)) open_.insert(dump_.node(edge.call).graph);
    next.push_back({edge.call, from.items});
  }
}

}  // namespace irnav
