#include "analysis/provenance/tracing.h"

namespace irnav {
namespace {

template <typename... Flags>
Hash bitsOf(Flags... flags) {
  Hash bits = 0;
  ((bits = 2 * bits + (flags ? 1 : 0)), ...);
  return bits;
}

// Debug names, full names, attributes and whole types are left out. What matters of them is in the clues.
Hash keyOfTraits(const NodeTraits& own) {
  return mix(own.label.hash(), own.id.hash(), own.gradientOf.hash(), own.scope.hash(), own.element.hash(),
             own.shape.hash(), own.item, static_cast<Hash>(own.valueKind),
             bitsOf(own.containsTensor, own.weight, own.backward, own.ordering, own.fused, own.sealedCall));
}

Hash keyOfClues(const SourceClues& clues, const std::vector<Hash>& frames) {
  // Taken apart like this, a new clue cannot be forgotten here.
  const auto& [keys, path, member, weight, recomputation, gradientOf, site, packing, isRecomputedCopy,
               siteIsGuessed, mayBorrowLine, ownsPath, isCell, isReused, isKernel, finishesOperand,
               hasDefaultLayout] = clues;
  return mix(keys.hash(), path.hash(), member.hash(), weight.hash(), recomputation.hash(), gradientOf.hash(),
             site == kNone ? 0 : frames[site], static_cast<Hash>(packing),
             bitsOf(isRecomputedCopy, siteIsGuessed, mayBorrowLine, ownsPath, isCell, isReused, isKernel,
                    finishesOperand, hasDefaultLayout));
}

}  // namespace

Hash tracingKey(const CluedProgram& stage) {
  const Dump& dump = stage.dump;
  const Traits& traits = stage.traits;
  std::vector<Hash> frames;
  for (uint32_t site = 0; site < traits.frames.size() + stage.clues.sites.size(); ++site) {
    const Frame& frame = stage.frameAt(site);
    frames.push_back(mix(frame.place, hashOf(frame.path), hashOf(frame.text), bitsOf(frame.shared)));
  }
  std::vector<Hash> stacks;
  for (const Stack& stack : traits.stacks) {
    Hash& key = stacks.emplace_back(static_cast<Hash>(stack.kind));
    for (const uint32_t frame : stack.frames) key = mix(key, frames[frame]);
  }

  Hash key = mix(dump.nodeCount(), dump.entry());
  for (const Graph& graph : dump.graphs())
    key = mix(key, graph.header, graph.result, graph.parent, static_cast<Hash>(graph.kind));
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    const NodeTraits& own = traits.nodes[node];
    Hash part = mix(dump.op(node).hash(), static_cast<Hash>(dump.role(node)), dump.node(node).graph,
                    keyOfTraits(own), keyOfClues(stage.clues.nodes[node], frames));
    for (const Atom constant : traits.constants(node)) part = mix(part, constant.hash());
    for (uint32_t at = 0; at < own.stackCount; ++at) part = mix(part, stacks[own.firstStack + at]);
    for (const Reference& reference : dump.references(node)) {
      part = mix(part, static_cast<Hash>(reference.use), reference.slot);
      for (const NodeId target : dump.targets(reference)) part = mix(part, target);
    }
    key = mix(key, part);
  }
  return key;
}

}  // namespace irnav
