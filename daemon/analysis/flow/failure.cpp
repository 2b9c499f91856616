#include "analysis/flow/failure.h"

#include "analysis/flow/operands.h"

namespace irnav {
namespace {

constexpr size_t kLongestCycle = 64;
constexpr size_t kFewestTurns = 3;

Hash likenessOf(const Program& program, NodeId node) {
  const Frame* frame = program.traits.innermostFrame(node);
  const GraphId graph = program.dump.node(node).graph;
  const NodeId header = graph == kNone ? kNone : program.dump.graph(graph).header;
  return mix(program.dump.op(node).hash(), hashOf(lookedUpCallee(program, node)),
             frame == nullptr ? 0 : frame->place,
             header == kNone ? 0 : program.traits.nodes[header].label.hash(), program.dump.name(node).hash());
}

}  // namespace

std::vector<Repeat> repeatsIn(const Program& program, std::span<const Failure::Step> stack) {
  std::vector<Hash> likeness;
  likeness.reserve(stack.size());
  for (const Failure::Step& step : stack) likeness.push_back(likenessOf(program, step.node));
  if (!likeness.empty()) likeness.pop_back();  // the failing step always stands by itself

  std::vector<Repeat> repeats;
  for (size_t first = 0; first < likeness.size();) {
    Repeat best;
    for (size_t length = 1; length <= kLongestCycle; ++length) {
      size_t end = first + length;
      while (end < likeness.size() && likeness[end] == likeness[end - length]) ++end;
      const size_t times = (end - first) / length;
      if (times >= kFewestTurns && times * length > best.times * best.length) best = {first, length, times};
    }
    if (best.times > 0) repeats.push_back(best);
    first += std::max<size_t>(best.times * best.length, 1);
  }
  return repeats;
}

uint32_t enclosingOperator(const Program& program, std::span<const Failure::Step> stack) {
  for (size_t at = stack.size(); at-- > 0;) {
    const NodeId node = stack[at].node;
    const Role role = program.dump.role(node);
    const bool isOperator = role == Role::Compute || role == Role::TupleItem || role == Role::Conversion;
    const NodeId first = program.dump.operand(node, 0);
    const bool takesData = first != kNone && !program.traits.nodes[first].shape.empty();
    if (isOperator && takesData && at + 1 < stack.size()) return static_cast<uint32_t>(at);
    const Frame* frame = program.traits.innermostFrame(node);
    if (frame != nullptr && frame->user) break;
  }
  return kNone;
}

}  // namespace irnav
