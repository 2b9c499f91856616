#include "analysis/symptoms/phases.h"

#include "analysis/flow/operands.h"

namespace irnav {
namespace {

// The earlier nodes whose values it computes with, and not those that it only waits for.
std::vector<NodeId> valuesReadBy(const Program& program, NodeId node) {
  std::vector<NodeId> values;
  for (const Reference& reference : program.dump.references(node)) {
    const NodeId operand = program.dump.target(reference);
    const bool onlyWaits = program.dump.role(node) == Role::PassThrough && reference.slot > 0;
    if (reference.use == Use::Operand && operand < node && !onlyWaits &&
        !program.traits.nodes[operand].ordering)
      values.push_back(operand);
  }
  return values;
}

}  // namespace

std::vector<Phase> phasesOf(const Program& program, const Provenance& provenance,
                            bool (*isCopy)(const NodeTraits&)) {
  std::vector<Phase> phases(program.dump.nodeCount(), Phase::Forward);
  for (NodeId node = 0; node < phases.size(); ++node) {
    const NodeTraits& traits = program.traits.nodes[node];
    if (isCopy(traits)) {
      phases[node] = Phase::Recomputed;
    } else if (traits.backward || provenance.nodes[node].basis == Basis::Forward) {
      phases[node] = Phase::Backward;
    } else {
      for (const NodeId value : valuesReadBy(program, node)) {
        if (phases[value] == Phase::Backward || phases[value] == Phase::Update) phases[node] = Phase::Update;
        if (phases[value] == Phase::Recomputed && phases[node] == Phase::Forward)
          phases[node] = phases[value];
      }
    }
  }
  // What lies between two gradients is one, whatever marks it has lost.
  for (auto node = static_cast<NodeId>(phases.size()); node-- > 0;) {
    if (phases[node] != Phase::Backward) continue;
    for (const NodeId value : valuesReadBy(program, node)) {
      if (phases[value] == Phase::Update) phases[value] = Phase::Backward;
    }
  }
  return phases;
}

}  // namespace irnav
