#include "readers/mlir/locations.h"

#include <algorithm>

#include "readers/framework_paths.h"
#include "support/limits.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

using Kind = Lexeme::Kind;

// Aliases that refer to aliases can double a location at every step.
constexpr size_t kMostFrames = 64;
constexpr size_t kMostStacks = 16;
constexpr size_t kLongestName = 1024;

// Reads ":12".
uint32_t readNumber(const Statement& statement, size_t& index) {
  if (!statement.is(index, ':')) return 0;
  index += 2;
  return static_cast<uint32_t>(
      std::clamp<int64_t>(parseInteger(statement.text(index - 1)).value_or(0), 0, INT32_MAX));
}

}  // namespace

Location Locations::read(const Statement& statement, size_t index) {
  if (!statement.isWord(index, "loc")) return {};
  index += 2;
  return readAny(statement, index);
}

Location Locations::readAny(const Statement& statement, size_t& index) {
  Location location;
  if (++depth_ > limits::kNestingDepth) {
    index = statement.size();
  } else if (statement.is(index, Kind::Alias)) {
    if (const NodeId alias = aliases_.find(statement[index++]); alias != kNone) location = ofAlias(alias);
  } else if (statement.is(index, Kind::String) && statement.is(index + 1, ':')) {
    // Line 0 stands for a whole file, as for a module that the parser added.
    if (const uint32_t frame = readFrame(statement, index); frames[frame].line > 0)
      location.stacks = {{frame}};
  } else if (statement.is(index, Kind::String)) {
    location = readNamed(statement, index);
  } else if (statement.isWord(index, "callsite")) {
    location = readCallSite(statement, index);
  } else if (statement.isWord(index, "fused")) {
    location = readFused(statement, index);
  } else {
    ++index;
  }
  --depth_;
  return location;
}

Location Locations::readNamed(const Statement& statement, size_t& index) {
  const std::string_view name = statement.text(index++);
  Location location;
  if (statement.is(index, '(')) {
    location = readAny(statement, ++index);
    ++index;
  }
  location.name = shortened(unquoted(name), kLongestName);
  return location;
}

Location Locations::readCallSite(const Statement& statement, size_t& index) {
  index += 2;
  Location callee = readAny(statement, index);
  Location caller = readAny(statement, ++index);
  ++index;
  if (callee.stacks.empty()) {
    callee.stacks = std::move(caller.stacks);
  } else if (!caller.stacks.empty()) {
    for (auto& stack : callee.stacks) {
      stack.insert(stack.end(), caller.stacks[0].begin(), caller.stacks[0].end());
      stack.resize(std::min(stack.size(), kMostFrames));
    }
  }
  return callee;
}

Location Locations::readFused(const Statement& statement, size_t& index) {
  if (statement.is(++index, '<')) index = statement.afterGroup(index);
  Location fused;
  while (statement.is(index, '[') || statement.is(index, ',')) {
    Location part = readAny(statement, ++index);
    if (fused.name.empty()) fused.name = std::move(part.name);
    for (auto& stack : part.stacks) {
      if (fused.stacks.size() < kMostStacks &&
          std::find(fused.stacks.begin(), fused.stacks.end(), stack) == fused.stacks.end())
        fused.stacks.push_back(std::move(stack));
    }
  }
  ++index;
  return fused;
}

// "a.py":3:4, "a.py":3:4 to :9 or "a.py":3:4 to 5:6
uint32_t Locations::readFrame(const Statement& statement, size_t& index) {
  Frame frame{.path = unquoted(statement.text(index++))};
  frame.endLine = frame.line = readNumber(statement, index);
  frame.column = readNumber(statement, index);
  if (statement.isWord(index, "to")) {
    if (statement.is(++index, Kind::Word))
      frame.endLine = static_cast<uint32_t>(
          std::clamp<int64_t>(parseInteger(statement.text(index++)).value_or(0), frame.line, INT32_MAX));
    frame.endColumn = readNumber(statement, index);
  }
  frame.user = !isFrameworkPath(frame.path);
  frame.place =
      mix(hashOf(fileName(frame.path)), mix(frame.line, frame.column), mix(frame.endLine, frame.endColumn));
  const auto [known, isNew] = frameIndex_.emplace(mix(frame.place, hashOf(frame.path)), frames.size());
  if (isNew) frames.push_back(std::move(frame));
  return known->second;
}

const Location& Locations::ofAlias(NodeId alias) {
  // Empty while it is read, which ends a definition that refers to itself.
  const auto [known, isNew] = known_.emplace(alias, Location());
  Location& location = known->second;
  if (isNew) location = read(aliases_.definition(alias), Aliases::kValueIndex);
  return location;
}

}  // namespace irnav::mlir
