#include "analysis/matching/expansions.h"

#include <unordered_map>

namespace irnav {
namespace {

constexpr size_t kMostOriginsCompared = 4096;

// Whether the earlier operator reads every value that the later call does. Constants may have moved into the
// kernel.
bool readsArgumentsOf(const Pairing& pairing, ItemId origin, ItemId call) {
  const auto operands = pairing.view(kFrom).edges(origin);
  return std::ranges::all_of(pairing.view(kTo).edges(call).subspan(1), [&](const Edge& argument) {
    const uint32_t group = argument.isData() ? pairing.groupOf(kTo, argument.source) : kNone;
    return group == kNone || std::ranges::any_of(operands, [&](const Edge& operand) {
             return pairing.groupOf(kFrom, operand.source) == group;
           });
  });
}

void linkExpansion(Pairing& pairing, ItemId origin, ItemId call, bool sure) {
  const View& later = pairing.view(kTo);
  const Dump& dump = later.program().dump;
  const GraphId kernel = dump.node(dump.callee(call)).graph;
  const NodeId end = dump.graph(kernel).result;
  const NodeId result = end == kNone ? kNone : dump.operand(end, 0);
  if (result != kNone && later.features(result).computes())
    pairing.link(origin, result, Rule::Expanded, sure);
  pairing.link(origin, call, Rule::Expanded, sure);
  for (const NodeId part : dump.body(kernel)) {
    if (later.features(part).computes()) pairing.link(origin, part, Rule::PartOfRewrite, sure);
  }
}

}  // namespace

void anchorExpansions(Pairing& pairing) {
  const Program& before = pairing.view(kFrom).program();
  const Program& after = pairing.view(kTo).program();
  std::vector<std::pair<ItemId, Hash>> calls;
  std::unordered_map<Hash, std::vector<ItemId>> origins;  // by operator and type
  for (NodeId node = 0; node < after.dump.nodeCount(); ++node) {
    const NodeId callee = after.dump.role(node) == Role::Call ? after.dump.callee(node) : kNone;
    if (callee == kNone || !after.traits.nodes[callee].fused || !pairing.isFree(kTo, node)) continue;
    calls.emplace_back(
        node, mix(after.traits.nodes[callee].fullName.last.hash(), pairing.view(kTo).features(node).type));
    origins[calls.back().second];
  }
  if (calls.empty()) return;
  pairing.spread();
  for (NodeId node = 0; node < before.dump.nodeCount(); ++node) {
    const auto alike =
        origins.find(mix(before.dump.op(node).hash(), pairing.view(kFrom).features(node).type));
    if (alike != origins.end() && pairing.isFree(kFrom, node)) alike->second.push_back(node);
  }
  // A call comes after its operands, so those that were expanded too are linked by now.
  for (const auto& [call, key] : calls) {
    if (!pairing.isFree(kTo, call) || origins[key].size() > kMostOriginsCompared) continue;
    std::vector<ItemId> fitting;
    for (const ItemId origin : origins[key]) {
      if (pairing.isFree(kFrom, origin) && readsArgumentsOf(pairing, origin, call)) fitting.push_back(origin);
    }
    if (!fitting.empty()) linkExpansion(pairing, fitting[0], call, fitting.size() == 1);
  }
}

}  // namespace irnav
