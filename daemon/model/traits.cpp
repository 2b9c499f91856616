#include "model/traits.h"

namespace irnav {

std::string FullName::text() const {
  return std::string(scope.text()).append(scope.empty() ? "" : "/").append(last.text());
}

const Frame* Traits::innermostFrame(NodeId id) const {
  const auto all = stacksOf(id);
  return all.empty() ? nullptr : &frames[all[0].frames[0]];
}

const Frame* Traits::innermostUserFrame(NodeId id) const {
  const auto all = stacksOf(id);
  if (all.empty()) return nullptr;
  for (const uint32_t frame : all[0].frames) {
    if (frames[frame].user) return &frames[frame];
  }
  return nullptr;
}

size_t Traits::memoryBytes() const {
  size_t bytes =
      nodes.capacity() * sizeof(NodeTraits) + operands.capacity() * sizeof(Atom) + atoms.memoryBytes();
  bytes += crafts.capacity() * sizeof(Craft);
  for (const Stack& stack : stacks) bytes += sizeof(Stack) + stack.frames.capacity() * sizeof(uint32_t);
  for (const Frame& frame : frames) bytes += sizeof(Frame) + frame.path.size() + frame.text.size();
  return bytes;
}

}  // namespace irnav
