#include "readers/mindspore/shared_cells.h"

#include <unordered_map>

#include "support/text.h"

namespace irnav::mindspore {
namespace {

// The forward operators of one graph that have the same scope and stack.
struct Copies {
  NodeId first = kNone;
  size_t count = 0;
  bool mixed = false;  // several operators: the expansion of one call, not several calls
};

// `self.relu` for Default/net-Net/relu-ReLU.
std::string calleeOf(std::string_view scope) {
  scope.remove_prefix(scope.rfind('/') + 1);
  return "self." + std::string(scope.substr(0, scope.find('-')));
}

}  // namespace

void doubtSharedCells(const Dump& dump, Traits& traits) {
  std::unordered_map<Hash, Copies> copies;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const NodeTraits& node = traits.nodes[id];
    if (dump.role(id) != Role::Compute || node.backward || node.stackCount == 0) continue;
    Copies& same = copies[mix(dump.node(id).graph, node.scope.hash(), traits.stacksOf(id)[0].place)];
    if (same.count++ == 0) same.first = id;
    same.mixed = same.mixed || dump.op(id) != dump.op(same.first);
  }
  for (const auto& [key, same] : copies) {
    if (same.count < 2 || same.mixed) continue;
    const std::string callee = calleeOf(traits.nodes[same.first].scope.text());
    for (const uint32_t id : traits.stacksOf(same.first)[0].frames) {
      Frame& frame = traits.frames[id];
      if (!frame.user || frame.column == 0 || frame.endLine != frame.line || frame.column > frame.text.size())
        continue;
      if (std::string_view(frame.text).substr(frame.column - 1, frame.endColumn - frame.column) != callee)
        continue;
      frame.shared = true;
      break;
    }
  }
}

}  // namespace irnav::mindspore
