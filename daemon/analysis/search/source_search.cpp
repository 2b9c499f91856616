#include "analysis/search/source_search.h"

#include <algorithm>
#include <tuple>

#include "analysis/search/patterns.h"
#include "support/text.h"

namespace irnav {
namespace {

std::string_view takeLastPart(std::string_view& path) {
  std::string_view part;
  while (!path.empty() && (part.empty() || part == ".")) {
    const size_t slash = path.find_last_of("/\\");
    part = path.substr(slash + 1);
    path = path.substr(0, slash == std::string_view::npos ? 0 : slash);
  }
  return part == "." || part == ".." ? std::string_view() : part;
}

// How many last parts agree. A relative path must agree as far as both go.
size_t agreement(std::string_view wanted, std::string_view path) {
  const bool absolute = wanted.starts_with('/');
  for (size_t parts = 0;; ++parts) {
    const std::string_view ours = takeLastPart(wanted);
    const std::string_view theirs = takeLastPart(path);
    if (ours.empty() || theirs.empty()) return parts;
    if (ours != theirs) return absolute ? parts : 0;
  }
}

bool covers(const Frame& frame, uint32_t line, uint32_t column) {
  return std::tuple(frame.line, frame.column) <= std::tuple(line, column) &&
         std::tuple(line, column) < std::tuple(frame.endLine, frame.endColumn);
}

bool isTighter(const Frame& a, const Frame& b) {
  return std::tuple(b.line, b.column, a.endLine, a.endColumn) <
         std::tuple(a.line, a.column, b.endLine, b.endColumn);
}

}  // namespace

SourceSearch::SourceSearch(const Traits& traits, const SourcePlace& place) : traits_(traits) {
  keepFile(place.path);
  if (place.line > 0) keepLine(place.line);
  if (place.line > 0 && place.column > 0) keepColumn(place.line, place.column);
  indexStacks();
}

SourceSearch::SourceSearch(const Traits& traits, std::string_view text) : traits_(traits) {
  const bool ignoresCase = text == lowerCase(text);
  for (uint32_t id = 0; id < traits.frames.size(); ++id) {
    const Frame& frame = traits.frames[id];
    if (frame.user && contains(ignoresCase ? lowerCase(frame.text) : frame.text, text)) frames_.push_back(id);
  }
  indexStacks();
}

void SourceSearch::indexStacks() {
  std::vector<bool> matches(traits_.frames.size());
  for (const uint32_t frame : frames_) matches[frame] = true;
  for (const Stack& stack : traits_.stacks) {
    const auto found = std::ranges::find_if(stack.frames, [&](uint32_t frame) { return matches[frame]; });
    stackFrames_.push_back(found == stack.frames.end() ? kNone : *found);
  }
}

void SourceSearch::keepFile(const std::string& path) {
  size_t best = 1;
  for (uint32_t frame = 0; frame < traits_.frames.size(); ++frame) {
    const size_t parts = agreement(path, traits_.frames[frame].path);
    if (parts > best) frames_.clear();
    best = std::max(best, parts);
    if (parts == best) frames_.push_back(frame);
  }
}

// A line on which no frame starts may still continue an expression. Blocks span lines too, but are not meant.
void SourceSearch::keepLine(uint32_t line) {
  uint32_t start = 0;
  const auto reaches = [&](const Frame& frame) {
    if (frame.line == line) return true;
    const std::string_view text = trim(frame.text);
    return frame.line < line && line <= frame.endLine && !text.ends_with(':') && !text.starts_with("def ");
  };
  for (const uint32_t frame : frames_) {
    if (reaches(traits_.frames[frame])) start = std::max(start, traits_.frames[frame].line);
  }
  std::erase_if(
      frames_, [&](uint32_t id) { return traits_.frames[id].line != start || !reaches(traits_.frames[id]); });
}

// The innermost expression there. A callee and its call start together, and count as one.
void SourceSearch::keepColumn(uint32_t line, uint32_t column) {
  const Frame* tightest = nullptr;
  bool hasColumns = false;
  for (const uint32_t id : frames_) {
    const Frame& frame = traits_.frames[id];
    hasColumns = hasColumns || frame.column > 0;
    if (covers(frame, line, column) && (tightest == nullptr || isTighter(frame, *tightest)))
      tightest = &frame;
  }
  if (!hasColumns) return;
  std::erase_if(frames_, [&](uint32_t id) {
    const Frame& frame = traits_.frames[id];
    return tightest == nullptr || frame.column != tightest->column || frame.column == 0;
  });
}

const Frame* SourceSearch::frameOf(NodeId node) const {
  const NodeTraits& traits = traits_.nodes[node];
  for (const uint32_t frame : std::span(stackFrames_).subspan(traits.firstStack, traits.stackCount)) {
    if (frame != kNone) return &traits_.frames[frame];
  }
  return nullptr;
}

std::vector<bool> nodesInCell(const Provenance& provenance, std::string_view path) {
  std::vector<bool> inside(provenance.nodes.size());
  for (const std::string_view start : {"", "*."}) {
    const std::string pattern = std::string(start).append(path).append(path.empty() ? "." : ".*");
    std::unordered_map<PathId, bool> verdicts = {{kNone, false}};
    for (NodeId node = 0; node < inside.size(); ++node) {
      for (const CallOrigin& origin : provenance.nodes[node].origins) {
        const auto [verdict, isNew] = verdicts.try_emplace(origin.cell);
        if (isNew) verdict->second = matchesWhole(pattern, provenance.table.path(origin.cell) + '.');
        if (verdict->second) inside[node] = true;
      }
    }
    if (path.empty() || std::find(inside.begin(), inside.end(), true) != inside.end()) break;
  }
  return inside;
}

}  // namespace irnav
