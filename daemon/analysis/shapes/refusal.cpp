#include "analysis/shapes/refusal.h"

#include <algorithm>

namespace irnav {
namespace {

// The compiler numbers the operators of the forward network by a depth-first walk from its result, last
// operand first, which it then reads backwards.
std::vector<NodeId> inNumberedOrder(const Dump& dump, const Semantics& semantics) {
  GraphId network = dump.entry();
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (semantics.of(node).family == Family::Bundle) network = dump.node(node).graph;
  }
  std::vector<NodeId> order;
  std::vector<bool> seen(dump.nodeCount());
  std::vector<NodeId> waiting;
  if (network != kNone) waiting.push_back(dump.graph(network).result);
  while (!waiting.empty()) {
    const NodeId node = waiting.back();
    waiting.pop_back();
    if (node == kNone || seen[node]) continue;
    seen[node] = true;
    if (dump.role(node) == Role::Graph) waiting.push_back(dump.graph(dump.node(node).graph).result);
    const Operator& op = semantics.of(node);
    if (computes(dump.role(node)) && op.family != Family::Opaque && !op.collective) order.push_back(node);
    for (const Reference& reference : dump.references(node)) {
      if (reference.use == Use::Operand || reference.use == Use::Callee)
        waiting.push_back(dump.target(reference));
    }
  }
  std::ranges::reverse(order);
  return order;
}

bool hasFrames(const Program& program, NodeId node, const std::vector<Frame>& frames) {
  return std::ranges::any_of(program.traits.stacksOf(node), [&](const Stack& stack) {
    const auto isOnStack = [&](const Frame& wanted) {
      return std::ranges::any_of(
          stack.frames, [&](uint32_t id) { return program.traits.frames[id].place == wanted.place; });
    };
    return std::ranges::all_of(frames, isOnStack);
  });
}

bool hasOperandOfShape(const Dump& dump, const Semantics& semantics, NodeId node, const Shape& shape) {
  const auto fits = [&](const AbstractRef& value) {
    const auto isIt = [&](const AbstractRef& item) { return item->isTensor() && item->shape == shape; };
    return value && (isIt(value) || std::ranges::any_of(value->items, isIt));
  };
  return std::ranges::any_of(semantics.of(node).constants, fits) ||
         std::ranges::any_of(dump.references(node), [&](const Reference& reference) {
           return dump.target(reference) != kNone && fits(semantics.stated[dump.target(reference)]);
         });
}

// A piece of evidence that fits no candidate was misread or is of another form, and rules nothing out.
template <typename Predicate>
bool narrow(std::vector<NodeId>& candidates, const Predicate& fits) {
  if (std::ranges::none_of(candidates, fits)) return false;
  std::erase_if(candidates, std::not_fn(fits));
  return true;
}

}  // namespace

std::vector<NodeId> refusedNodes(const Program& program, const Semantics& semantics, const Refusal& refusal) {
  const Dump& dump = program.dump;
  std::vector<NodeId> candidates;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (computes(dump.role(node))) candidates.push_back(node);
  }
  const bool named = narrow(candidates, [&](NodeId node) { return dump.op(node).text() == refusal.op; }) ||
                     (!refusal.op.empty() && narrow(candidates, [&](NodeId node) {
                       return dump.op(node).text().starts_with(refusal.op);
                     }));
  const bool placed = !refusal.frames.empty() && narrow(candidates, [&](NodeId node) {
    return hasFrames(program, node, refusal.frames);
  });
  if (!named && !placed) return {};
  if (!refusal.strategy.empty()) {
    narrow(candidates,
           [&](NodeId node) { return semantics.of(node).sharding.strategy == refusal.strategy; }) ||
        narrow(candidates, [&](NodeId node) { return semantics.of(node).sharding.strategy.empty(); });
  }
  for (const Shape& shape : refusal.shapes)
    narrow(candidates, [&](NodeId node) { return hasOperandOfShape(dump, semantics, node, shape); });
  if (candidates.size() < 2) return candidates;
  const std::vector<NodeId> order = inNumberedOrder(dump, semantics);
  for (const uint32_t number : refusal.numbers) {
    if (number < order.size() && std::ranges::binary_search(candidates, order[number]))
      return {order[number]};
  }
  return candidates;
}

}  // namespace irnav
