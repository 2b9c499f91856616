#include "analysis/matching/features.h"

#include <bit>

namespace irnav {
namespace {

constexpr Hash kOperatorOfCalls = 2;

Hash operatorOf(const Dump& dump, NodeId node) {
  if (dump.role(node) == Role::Call && dump.op(node).text() == "call") return kOperatorOfCalls;
  if (dump.node(node).isOperation())
    return dump.role(node) == Role::Return ? 1 : mix(2, dump.op(node).hash());
  const auto role = static_cast<Hash>(dump.role(node));
  // The results of one operation differ only in their order.
  const NodeId producer = dump.role(node) == Role::Result ? dump.operand(node, 0) : kNone;
  return mix(3, role,
             producer != kNone && dump.node(producer).line == dump.node(node).line ? node - producer : 0);
}

bool isInFusedKernel(const Program& program, NodeId node) {
  const GraphId graph = program.dump.node(node).graph;
  const NodeId header = graph == kNone ? kNone : program.dump.graph(graph).header;
  return header != kNone && program.traits.nodes[header].fused;
}

}  // namespace

std::vector<Features> featuresOf(const Program& program, Kinship kinship) {
  std::vector<Features> all(program.dump.nodeCount());
  for (NodeId node = 0; node < all.size(); ++node) {
    const NodeTraits& traits = program.traits.nodes[node];
    Features& features = all[node];
    features = {
        .op = operatorOf(program.dump, node),
        .label = traits.label.hash(),
        .scope = traits.scope.hash() + traits.region.hash(),
        .type = traits.shape.empty() ? traits.type.hash() : mix(traits.element.hash(), traits.shape.hash()),
        .attributes = traits.attributes.hash(),
        .role = program.dump.role(node),
        .backward = traits.backward,
        .weight = traits.weight,
        .ordering = traits.ordering};
    // A sealed call is matched as the call that it was.
    if (traits.sealedCall) {
      features.op = kOperatorOfCalls;
      features.role = Role::Call;
    }
    if (kinship != Kinship::OtherRun) {
      features.id = traits.id.hash();
      features.serial = traits.serial.hash();
      features.gradientOf = traits.gradientOf.hash();
    }
    if (const Frame* frame = program.traits.innermostFrame(node)) {
      features.frame = frame->place;
      features.stack = program.traits.stacksOf(node)[0].place;
    } else {
      features.rebuilt = !traits.backward && isInFusedKernel(program, node);
    }
  }
  // Only originals are matched. Each reprint gets an operator that nothing in another stage has.
  for (const auto& [reprint, original] : program.dump.reprints())
    all[reprint] = {.op = mix(5, reprint, std::bit_cast<uintptr_t>(&program.dump)),
                    .role = Role::Declaration,
                    .elsewhere = true};
  return all;
}

}  // namespace irnav
