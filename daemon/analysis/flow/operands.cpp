#include "analysis/flow/operands.h"

#include <algorithm>

namespace irnav {
namespace {

// Far above real chains. It ends the cycles that a damaged dump can hold.
constexpr size_t kLongestChain = 64;

Atom computedType(const NodeTraits& traits) {
  return traits.deviceType.empty() ? traits.element : traits.deviceType;
}

// Remembers the first input that differs from the result, unless another is like it.
struct Difference {
  Atom result;
  Atom first = {};
  bool kept = false;

  void see(Atom input) {
    kept = kept || input == result;
    if (first.empty()) first = input;
  }
  Atom before() const { return kept || result.empty() ? Atom() : first; }
};

NodeId calledLookup(const Program& program, NodeId call) {
  const Dump& dump = program.dump;
  const NodeId callee =
      producerOf(dump, unpacksArguments(program, call) ? dump.operand(call, 0) : dump.callee(call));
  return callee != kNone && dump.role(callee) == Role::Lookup ? callee : kNone;
}

}  // namespace

const Reference* referenceAtSlot(const Dump& dump, NodeId node, uint32_t slot) {
  constexpr size_t kNarrow = 16;
  auto all = dump.references(node);
  if (all.size() > kNarrow && all.back().use == Use::Operand) {
    // Callees and hints come first, and operands follow in order.
    const auto from = std::partition_point(all.begin(), all.end(), [&](const Reference& reference) {
      return reference.use != Use::Operand || reference.slot < slot;
    });
    all = all.subspan(from - all.begin());
    all = all.first(std::min(all.size(), kNarrow));
  }
  for (const Reference& reference : all) {
    if (reference.use == Use::Operand && reference.slot == slot) return &reference;
  }
  return nullptr;
}

std::span<const NodeId> operandAt(const Dump& dump, NodeId node, uint32_t slot) {
  const Reference* reference = referenceAtSlot(dump, node, slot);
  return reference == nullptr ? std::span<const NodeId>() : dump.targets(*reference);
}

bool isPlumbing(const Program& program, NodeId node) {
  const Role role = program.dump.role(node);
  return role == Role::PassThrough || role == Role::Effect || role == Role::Result ||
         program.traits.nodes[node].ordering;
}

bool isInput(const Program& program, NodeId node) {
  const NodeTraits& traits = program.traits.nodes[node];
  return program.dump.role(node) == Role::Parameter && !traits.weight && !traits.ordering &&
         program.dump.node(node).graph == program.dump.entry();
}

NodeId producerOf(const Dump& dump, NodeId node) {
  for (size_t steps = 0; node != kNone && steps < kLongestChain; ++steps) {
    if (dump.role(node) != Role::PassThrough && dump.role(node) != Role::Result) break;
    const NodeId behind = dump.operand(node, 0);
    if (behind == kNone) break;
    node = behind;
  }
  return node;
}

bool holdsTensor(const NodeTraits& traits) { return !traits.shape.empty() || traits.containsTensor; }

NodeId objectOf(const Program& program, NodeId lookup) {
  if (lookup == kNone || program.dump.role(lookup) != Role::Lookup) return kNone;
  const NodeId object = program.dump.operand(lookup, 0);
  return object != kNone && holdsTensor(program.traits.nodes[object]) ? object : kNone;
}

bool unpacksArguments(const Program& program, NodeId node) {
  const uint32_t count = program.traits.nodes[node].operandCount;
  if (!program.dump.failure() || program.dump.role(node) != Role::Compute || count < 2) return false;
  for (uint32_t slot = 0; slot < count; ++slot) {
    const NodeId operand = program.dump.operand(node, slot);
    const ValueKind kind = operand == kNone ? ValueKind::Other : program.traits.nodes[operand].valueKind;
    const bool isPacked = kind == ValueKind::Sequence || kind == ValueKind::Dictionary;
    if (slot == 0 ? kind != ValueKind::Function : !isPacked) return false;
  }
  return true;
}

NodeId methodOf(const Program& program, NodeId call) {
  const NodeId lookup = calledLookup(program, call);
  return objectOf(program, lookup) != kNone ? lookup : kNone;
}

std::string_view lookedUpCallee(const Program& program, NodeId call) {
  const NodeId lookup = calledLookup(program, call);
  return lookup == kNone ? "" : program.traits.nodes[lookup].label.text();
}

std::string_view classMadeBy(const Program& program, NodeId maker) {
  const auto namesClass = [&](NodeId lookup) {
    if (lookup == kNone || program.dump.role(lookup) != Role::Lookup) return false;
    const std::string_view name = program.traits.nodes[lookup].label.text();
    return !name.empty() && name[0] >= 'A' && name[0] <= 'Z';
  };
  if (maker == kNone) return {};
  NodeId lookup = calledLookup(program, maker);
  // In cached(Cast)(), a helper hands the class on.
  const NodeId helper = program.dump.callee(maker);
  if (lookup == kNone && helper != kNone && program.dump.role(helper) == Role::Call)
    lookup = program.dump.operand(helper, 0);
  return namesClass(lookup) ? program.traits.nodes[lookup].label.text() : "";
}

InputChange changeAt(const Program& program, NodeId node) {
  const auto& [dump, traits] = program;
  const NodeTraits& own = traits.nodes[node];
  if (own.shape.empty() || !dump.node(node).isOperation() || isPlumbing(program, node)) return {};
  const NodeId method = methodOf(program, node);
  Difference shape{own.shape};
  Difference type{computedType(own)};
  Difference format{own.deviceFormat};
  for (const Reference& reference : dump.references(node)) {
    NodeId operand = dump.target(reference);
    if (operand != kNone && (reference.use != Use::Operand || operand == method)) {
      // x.view(…) looks `view` up on its input.
      operand = dump.role(operand) == Role::Lookup ? dump.operand(operand, 0) : kNone;
    }
    if (operand == kNone || traits.nodes[operand].shape.empty()) continue;
    const NodeTraits& producer = traits.nodes[producerOf(dump, operand)];  // plumbing has no kernel
    shape.see(traits.nodes[operand].shape);
    type.see(computedType(producer.shape.empty() ? traits.nodes[operand] : producer));
    format.see(producer.deviceFormat);
  }
  return {shape.before(), type.before(), format.before()};
}

std::vector<NodeId> conversionChain(const Dump& dump, NodeId node) {
  std::vector<NodeId> chain;
  while (node != kNone && dump.role(node) == Role::Conversion && chain.size() < kLongestChain) {
    chain.push_back(node);
    node = producerOf(dump, dump.operand(node, 0));
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace irnav
