#include "analysis/provenance/provenance.h"

#include <algorithm>
#include <unordered_set>

namespace irnav {

StackId OriginTable::push(StackId caller, const Frame& frame) {
  const Hash identity = mix(frame.place, hashOf(frame.path), frame.shared ? 1 : 0);
  const auto [stack, isNewStack] = stackIds_.try_emplace(mix(identity, caller), stacks_.size());
  if (!isNewStack) return stack->second;
  const auto [known, isNewFrame] = frameIds_.try_emplace(identity, frames_.size());
  if (isNewFrame) frames_.push_back(frame);
  Entry entry = caller == kNone ? Entry() : stacks_[caller];
  entry.frame = known->second;
  entry.caller = caller;
  if (frame.user) {
    entry.userFrame = entry.frame;
    entry.userFrames = mix(entry.userFrames, identity);
  }
  stacks_.push_back(entry);
  return stack->second;
}

CellId OriginTable::cell(std::string_view path) {
  const auto [known, isNew] = cellIds_.try_emplace(hashOf(path), cells_.size());
  if (isNew) cells_.emplace_back(path);
  return known->second;
}

std::vector<const Frame*> OriginTable::frames(StackId stack) const {
  std::vector<const Frame*> all;
  for (; stack != kNone; stack = stacks_[stack].caller) all.push_back(&frames_[stacks_[stack].frame]);
  return all;
}

const Frame* OriginTable::source(StackId stack) const {
  if (stack == kNone) return nullptr;
  const Entry& entry = stacks_[stack];
  return &frames_[entry.userFrame == kNone ? entry.frame : entry.userFrame];
}

bool OriginTable::agreeOnLine(std::span<const Origin> origins) const {
  return std::ranges::all_of(origins, [&](const Origin& origin) {
    const Frame* first = source(origins[0].stack);
    const Frame* other = source(origin.stack);
    return first == other ||
           (first != nullptr && other != nullptr && first->line == other->line && first->path == other->path);
  });
}

void OriginTable::dropRepeats(std::vector<Origin>& origins) const {
  if (origins.size() < 2) return;
  std::unordered_set<Hash> seen;
  std::erase_if(origins, [&](const Origin& origin) {
    const Entry entry = origin.stack == kNone ? Entry() : stacks_[origin.stack];
    return !seen.insert(mix(entry.userFrame == kNone ? entry.frame : entry.userFrames, origin.cell)).second;
  });
}

size_t OriginTable::memoryBytes() const {
  constexpr size_t kBytesToFindOne = 40;
  size_t bytes = stacks_.size() * (sizeof(Entry) + kBytesToFindOne);
  for (const Frame& frame : frames_) bytes += sizeof(Frame) + frame.path.size() + frame.text.size();
  for (const std::string& cell : cells_) bytes += sizeof(std::string) + cell.size() + kBytesToFindOne;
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
  const std::vector<Origin>& origins = nodes[node].origins;
  const auto differs = [&](const Origin& origin) { return origin.cell != origins[0].cell; };
  if (origins.empty() || origins[0].cell == kNone || std::ranges::any_of(origins, differs))
    return std::nullopt;
  return table.path(origins[0].cell);
}

size_t Provenance::memoryBytes() const {
  size_t bytes = table.memoryBytes();
  for (const Attribution& node : nodes)
    bytes += sizeof(Attribution) + node.origins.capacity() * sizeof(Origin);
  return bytes;
}

}  // namespace irnav
