#include "analysis/provenance/provenance.h"

#include <algorithm>
#include <unordered_set>

namespace irnav {

uint32_t OriginTable::indexOf(const Frame& frame) {
  const auto [known, isNew] =
      frameIds_.try_emplace(mix(frame.place, hashOf(frame.path), frame.shared ? 1 : 0), frames_.size());
  if (isNew) frames_.push_back(frame);
  return known->second;
}

StackId OriginTable::push(StackId caller, const Frame& frame, const Frame* function) {
  const uint32_t index = indexOf(frame);
  const auto [stack, isNew] = stackIds_.try_emplace(mix(mix(0, index), caller), stacks_.size());
  if (!isNew) return stack->second;
  Entry entry = caller == kNone ? Entry() : stacks_[caller];
  entry.frame = index;
  entry.function = function == nullptr ? kNone : indexOf(*function);
  entry.caller = caller;
  if (frame.user) {
    entry.userFrame = index;
    entry.userFrames = mix(entry.userFrames, index);
  }
  stacks_.push_back(entry);
  return stack->second;
}

PathId OriginTable::intern(std::string_view path) {
  const auto [known, isNew] = pathIds_.try_emplace(hashOf(path), paths_.size());
  if (isNew) paths_.emplace_back(path);
  return known->second;
}

std::vector<const Frame*> OriginTable::frames(StackId stack, Functions functions) const {
  std::vector<const Frame*> all;
  for (; stack != kNone; stack = stacks_[stack].caller) {
    const Entry& entry = stacks_[stack];
    all.push_back(&frames_[entry.frame]);
    if (functions == Functions::Listed && entry.function != kNone) all.push_back(&frames_[entry.function]);
  }
  return all;
}

const Frame* OriginTable::source(StackId stack) const {
  if (stack == kNone) return nullptr;
  const Entry& entry = stacks_[stack];
  return &frames_[entry.userFrame == kNone ? entry.frame : entry.userFrame];
}

bool OriginTable::agreeOnLine(std::span<const CallOrigin> origins) const {
  return std::ranges::all_of(origins, [&](const CallOrigin& origin) {
    const Frame* first = source(origins[0].stack);
    const Frame* other = source(origin.stack);
    return first == other ||
           (first != nullptr && other != nullptr && first->line == other->line && first->path == other->path);
  });
}

void OriginTable::dropRepeats(std::vector<CallOrigin>& origins) const {
  if (origins.size() < 2) return;
  std::unordered_set<Hash> seen;
  std::erase_if(origins, [&](const CallOrigin& origin) {
    const Entry entry = origin.stack == kNone ? Entry() : stacks_[origin.stack];
    return !seen.insert(mix(entry.userFrame == kNone ? entry.frame : entry.userFrames, origin.cell)).second;
  });
}

size_t OriginTable::memoryBytes() const {
  constexpr size_t kBytesToFindOne = 40;
  size_t bytes = stacks_.size() * (sizeof(Entry) + kBytesToFindOne);
  for (const Frame& frame : frames_) bytes += sizeof(Frame) + frame.path.size() + frame.text.size();
  for (const std::string& path : paths_) bytes += sizeof(std::string) + path.size() + kBytesToFindOne;
  return bytes;
}

std::optional<Frame> Provenance::source(NodeId node) const {
  const Attribution& own = nodes[node];
  const Frame* found = own.isKnown() ? table.source(own.origins[0].stack) : nullptr;
  if (found == nullptr) return std::nullopt;
  Frame frame = *found;
  frame.shared = frame.shared || own.doubtful;
  return frame;
}

std::optional<std::string_view> Provenance::cell(NodeId node) const {
  const std::vector<CallOrigin>& origins = nodes[node].origins;
  const auto differs = [&](const CallOrigin& origin) { return origin.cell != origins[0].cell; };
  if (origins.empty() || origins[0].cell == kNone || std::ranges::any_of(origins, differs))
    return std::nullopt;
  return table.path(origins[0].cell);
}

size_t Provenance::memoryBytes() const {
  size_t bytes = table.memoryBytes();
  for (const Attribution& node : nodes)
    bytes += sizeof(Attribution) + node.origins.capacity() * sizeof(CallOrigin);
  return bytes;
}

}  // namespace irnav
