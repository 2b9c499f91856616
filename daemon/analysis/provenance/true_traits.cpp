#include "analysis/provenance/true_traits.h"

namespace irnav {
namespace {

class StackCopier {
 public:
  StackCopier(const OriginTable& table, Traits& traits) : table_(table), traits_(traits) {}

  void copy(const Attribution& attribution, NodeTraits& node) {
    Hash key = attribution.doubtful ? 1 : 0;
    for (const CallOrigin& origin : attribution.origins) key = mix(key, origin.stack);
    const auto [known, isNew] = firstStacks_.try_emplace(key, traits_.stacks.size());
    node.firstStack = known->second;
    node.stackCount = static_cast<uint32_t>(attribution.origins.size());
    if (!isNew) return;
    for (const CallOrigin& origin : attribution.origins) {
      Stack& stack = traits_.stacks.emplace_back();
      for (const Frame* frame : table_.frames(origin.stack, OriginTable::Functions::Listed)) {
        stack.frames.push_back(indexOf(frame, attribution.doubtful && frame == table_.source(origin.stack)));
        stack.place = mix(stack.place, frame->place);
      }
    }
  }

 private:
  uint32_t indexOf(const Frame* frame, bool doubtful) {
    const auto [known, isNew] = (doubtful ? doubted_ : frames_).try_emplace(frame, traits_.frames.size());
    if (isNew) traits_.frames.emplace_back(*frame).shared = frame->shared || doubtful;
    return known->second;
  }

  const OriginTable& table_;
  Traits& traits_;
  std::unordered_map<Hash, uint32_t> firstStacks_;
  std::unordered_map<const Frame*, uint32_t> frames_;
  std::unordered_map<const Frame*, uint32_t> doubted_;
};

}  // namespace

Traits withTrueStacks(const Traits& printed, const Provenance& provenance) {
  Traits traits{.nodes = printed.nodes, .operands = printed.operands, .idsAreExact = printed.idsAreExact};
  StackCopier copier(provenance.table, traits);
  for (NodeId node = 0; node < traits.nodes.size(); ++node)
    copier.copy(provenance.nodes[node], traits.nodes[node]);
  return traits;
}

Traits withTrueScopes(const Traits& printed, const Provenance& provenance) {
  Traits traits = withTrueStacks(printed, provenance);
  for (NodeId node = 0; node < traits.nodes.size(); ++node) {
    if (provenance.nodes[node].basis == Basis::Forward) traits.nodes[node].backward = true;
    const PathId scope = provenance.nodes[node].scope;
    if (scope != kNone) traits.nodes[node].scope = traits.atoms.intern(provenance.table.path(scope));
  }
  return traits;
}

}  // namespace irnav
