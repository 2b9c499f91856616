#include "readers/mindspore/unmarked_captures.h"

#include <vector>

namespace irnav::mindspore {
namespace {

// Past this many steps in one file, the remaining uses stay without a definition.
constexpr size_t kMostSteps = 20'000'000;

GraphId graphOf(DumpBuilder& builder, ReferenceId use) { return builder.node(builder.owner(use)).graph; }

}  // namespace

void linkUnmarkedParameters(DumpBuilder& builder, std::span<const std::pair<ReferenceId, Hash>> uses,
                            NodeIndex& parametersByName, std::span<const ReferenceId> graphUses) {
  std::vector<std::vector<GraphId>> users(builder.graphCount());
  for (const ReferenceId use : graphUses) {
    const NodeId header = builder.reference(use).link;
    if (header < builder.nodeCount()) users[builder.node(header).graph].push_back(graphOf(builder, use));
  }

  std::vector<GraphId> leadsTo(builder.graphCount(), kNone);
  GraphId current = kNone;
  size_t steps = 0;
  for (const auto& [use, name] : uses) {
    if (steps > kMostSteps) return;
    if (std::exchange(current, graphOf(builder, use)) != current) {
      for (std::vector<GraphId> open = {current}; !open.empty();) {
        const GraphId graph = open.back();
        open.pop_back();
        steps += 1 + users[graph].size();
        for (const GraphId user : users[graph]) {
          if (std::exchange(leadsTo[user], current) != current) open.push_back(user);
        }
      }
    }
    std::vector<NodeId> candidates = parametersByName.all(name);
    steps += candidates.size();
    std::erase_if(candidates, [&](NodeId node) { return leadsTo[builder.node(node).graph] != current; });
    builder.link(use, candidates);
  }
}

void unlinkDoubtfulZeros(DumpBuilder& builder, std::span<const ReferenceId> uses, TypeEvidence& types) {
  for (size_t next = 0; next < uses.size();) {
    const size_t first = next;
    std::vector<ReferenceId> plausible;
    for (; next < uses.size() && graphOf(builder, uses[next]) == graphOf(builder, uses[first]); ++next) {
      const NodeId own = builder.reference(uses[next]).link;
      if (own != kNone && !types.rulesOut(uses[next], own)) {
        plausible.push_back(uses[next]);
      } else {
        builder.link(uses[next], kNone);
      }
    }
    if (plausible.size() == next - first || plausible.size() == 1) continue;
    for (const ReferenceId use : plausible) builder.link(use, kNone);
  }
}

}  // namespace irnav::mindspore
