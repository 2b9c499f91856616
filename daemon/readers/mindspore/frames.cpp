#include "readers/mindspore/frames.h"

#include <algorithm>

#include "readers/framework_paths.h"
#include "readers/mindspore/brackets.h"
#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// `:27~37, 4~27` or `(28)`, with the columns as printed: in characters, from 0.
struct Marker {
  size_t start = 0;
  size_t end = 0;
  uint32_t line = 0;
  uint32_t endLine = 0;
  std::optional<std::pair<uint32_t, uint32_t>> columns;
};

uint32_t takeNumber(std::string_view& text) {
  const size_t digits = countDigits(text);
  const int64_t number = parseInteger(text.substr(0, digits)).value_or(0);
  text.remove_prefix(digits);
  return static_cast<uint32_t>(std::min<int64_t>(number, INT32_MAX));
}

std::optional<Marker> markerAt(std::string_view text, size_t start, bool endsText) {
  std::string_view rest = text.substr(start + 1);
  if (countDigits(rest) == 0) return std::nullopt;
  Marker marker{.start = start, .line = takeNumber(rest)};
  marker.endLine = consume(rest, "~") ? takeNumber(rest) : marker.line;
  if (consume(rest, ", ")) {
    const uint32_t column = takeNumber(rest);
    if (!consume(rest, "~")) return std::nullopt;
    marker.columns = {column, takeNumber(rest)};
  }
  if (text[start] == '(' && !consume(rest, ")")) return std::nullopt;
  if (endsText ? !rest.empty() : !consume(rest, "/")) return std::nullopt;
  marker.end = text.size() - rest.size();
  return marker;
}

// The quoted source can look like a marker, and so can a folder such as `project (1)/`.
std::optional<Marker> findMarker(std::string_view text, bool endsText) {
  std::optional<Marker> leftmost;
  for (size_t at = text.find_first_of(":("); at != kNowhere; at = text.find_first_of(":(", at + 1)) {
    const auto marker = markerAt(text, at, endsText);
    if (!marker) continue;
    const std::string_view path = text.substr(0, at);
    if (text[at] == ':' || path.ends_with(".py") || path.ends_with('>')) return marker;
    if (!leftmost) leftmost = marker;
  }
  return leftmost;
}

uint32_t byteColumn(std::string_view text, uint32_t characters) {
  size_t bytes = 0;
  for (; characters > 0 && bytes < text.size(); --characters) {
    bytes += std::max<size_t>(utf8Length(text.substr(bytes)), 1);
  }
  return static_cast<uint32_t>(bytes) + characters + 1;
}

// Removes the closing slash and what may follow it.
void setQuotedText(std::string_view text, Frame& frame) {
  if (const size_t note = text.rfind("/<~~This line of code can be shared"); note != kNowhere) {
    frame.shared = true;
    text = text.substr(0, note);
  } else if (text.ends_with('/')) {
    text.remove_suffix(1);
  } else if (const size_t debugName = text.rfind("/#"); debugName != kNowhere) {
    text = text.substr(0, debugName);
  } else if (text.starts_with('#')) {
    text = {};
  }
  frame.text = trimRight(text);
}

}  // namespace

std::optional<Frame> parseFrame(std::string_view text, std::optional<std::string_view> quoted) {
  text = trim(text);
  const auto marker = findMarker(text, quoted.has_value());
  if (!marker) return std::nullopt;
  Frame frame{
      .path = std::string(text.substr(0, marker->start)), .line = marker->line, .endLine = marker->endLine};
  if (quoted) {
    frame.text = trimRight(*quoted);
  } else {
    setQuotedText(text.substr(marker->end), frame);
  }
  if (marker->columns) {
    frame.column = byteColumn(frame.text, marker->columns->first);
    frame.endColumn =
        byteColumn(frame.line == frame.endLine ? frame.text : std::string(), marker->columns->second);
  }
  frame.user = !isFrameworkPath(frame.path);
  const std::string_view name = std::string_view(frame.path).substr(frame.path.find_last_of("/\\") + 1);
  frame.place = mix(hashOf(name), frame.line, frame.endLine, frame.column, frame.endColumn);
  return frame;
}

void StackReader::read(std::string_view comments, bool hasModernScope, NodeTraits& node) {
  if (comments.empty()) return;
  const auto [block, isNew] = blocks_.tryAdd(mix(hashOf(comments), hasModernScope ? 1 : 0));
  if (isNew) block = parseBlock(comments, hasModernScope);
  node.firstStack = block.first;
  node.stackCount = block.count;
}

uint32_t StackReader::frameOf(std::string_view text) {
  const auto [known, isNew] = lines_.tryAdd(hashOf(text), kNone);
  if (!isNew) return known;
  if (auto frame = parseFrame(text)) {
    known = static_cast<uint32_t>(traits_.frames.size());
    traits_.frames.push_back(std::move(*frame));
  }
  return known;
}

StackReader::Range StackReader::parseBlock(std::string_view comments, bool hasModernScope) {
  std::vector<Stack> stacks(1);
  constexpr size_t kShortLineBytes = 100;
  stacks[0].frames.reserve(comments.size() / kShortLineBytes);
  bool outermostFirst = hasModernScope;
  while (!comments.empty()) {
    std::string_view line = trimLeft(takeLine(comments));
    if (!consume(line, "#")) continue;
    line = trimLeft(line);
    if (consume(line, "Corresponding ")) {
      stacks.push_back({line.starts_with("forward") ? Stack::Kind::Forward : Stack::Kind::Merged});
      continue;
    }
    if (consume(line, "- ") && !stacks.back().frames.empty()) stacks.push_back({stacks.back().kind});
    outermostFirst = consume(line, "inlined:") || outermostFirst;
    const uint32_t frame = consume(line, "In file ") ? frameOf(line) : kNone;
    if (frame == kNone) continue;
    stacks.back().frames.push_back(frame);
    outermostFirst = outermostFirst || traits_.frames[frame].column > 0;
  }
  std::erase_if(stacks, [](const Stack& stack) { return stack.frames.empty(); });
  if (stacks.size() > 1) std::ranges::stable_sort(stacks, {}, &Stack::kind);
  const Range range{static_cast<uint32_t>(traits_.stacks.size()), static_cast<uint32_t>(stacks.size())};
  for (Stack& stack : stacks) {
    if (outermostFirst) std::ranges::reverse(stack.frames);
    for (const uint32_t frame : stack.frames) stack.place = mix(stack.place, traits_.frames[frame].place);
    traits_.stacks.push_back(std::move(stack));
  }
  return range;
}

}  // namespace irnav::mindspore
