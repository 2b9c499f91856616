#include "queries/common/source_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "analysis/provenance/provenance.h"
#include "queries/common/nodes.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/source.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kFoldersAbove = 5;  // run/dump/rank_0/verbose_ir_files, and the project around the run
constexpr size_t kLongestSuffix = 8;
constexpr size_t kLargestSource = 8 * limits::kMiB;

std::string withSlashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::optional<std::vector<std::string>> linesOf(const std::string& path) {
  const auto stamp = stampOf(path);
  if (!stamp || !stamp->isFile() || stamp->size > kLargestSource) return std::nullopt;
  try {
    const std::string text = Source::open(path).read(0, kLargestSource);
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) lines.emplace_back(trim(line));
    return lines;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The line nearest to the frame's that has its text, or 0.
uint32_t lineWithText(const std::vector<std::string>& lines, const Frame& frame) {
  const std::string_view text = trim(frame.text);
  if (text.empty()) return frame.line <= lines.size() ? frame.line : 0;
  const auto distance = [&](int64_t line) { return std::abs(line - int64_t{frame.line}); };
  uint32_t best = 0;
  for (uint32_t line = 1; line <= lines.size(); ++line) {
    if (lines[line - 1] == text && (best == 0 || distance(line) < distance(best))) best = line;
  }
  return best;
}

}  // namespace

SourceFiles::SourceFiles(const std::vector<std::string>& map, const OpenStage& stage)
    : SourceFiles(map, stage.path(), stage.traits().frames) {
  stage_ = &stage;
}

SourceFiles::SourceFiles(const std::vector<std::string>& map, std::string_view logPath,
                         std::span<const Frame> quoted)
    : quoted_(quoted) {
  for (const std::string& mapping : map) {
    const size_t equals = mapping.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == mapping.size()) {
      throw BadRequest(
          fmt::format("'map' must be THERE=HERE, such as /data/project=/home/me/project, not '{}'",
                      shortened(mapping, 80)));
    }
    std::string there = withSlashes(mapping.substr(0, equals));
    if (!there.ends_with('/')) there += '/';
    mappings_.emplace_back(std::move(there), absolutePath(mapping.substr(equals + 1)));
  }
  std::ranges::stable_sort(mappings_, [](auto& a, auto& b) { return a.first.size() > b.first.size(); });
  for (std::string_view folder = parentPath(logPath);
       nearFolders_.size() < kFoldersAbove && folder.size() > 1; folder = parentPath(folder)) {
    nearFolders_.emplace_back(folder);
  }
}

// A file nearby may share only its name and a common line or two with the one that was compiled.
bool SourceFiles::quotesMostly(const std::string& path, const std::vector<std::string>& lines) const {
  const std::unordered_set<std::string_view> here(lines.begin(), lines.end());
  std::unordered_set<std::string_view> quoted;
  for (const Frame& frame : quoted_) {
    if (frame.path == path && !trim(frame.text).empty()) quoted.insert(trim(frame.text));
  }
  const size_t kept =
      std::ranges::count_if(quoted, [&](std::string_view text) { return here.contains(text); });
  return 2 * kept >= quoted.size();
}

const std::vector<SourceFiles::Candidate>& SourceFiles::candidatesFor(const std::string& path) {
  const auto [entry, added] = candidates_.try_emplace(path);
  std::vector<Candidate>& found = entry->second;
  if (!added) return found;
  const auto consider = [&](const std::string& local, bool named) {
    const std::string absolute = absolutePath(local);
    if (std::ranges::find(found, absolute, &Candidate::path) != found.end()) return;
    auto lines = linesOf(absolute);
    if (lines && (named || quotesMostly(path, *lines))) found.push_back({absolute, std::move(*lines), named});
  };
  const std::string there = withSlashes(path);
  for (const auto& [from, to] : mappings_) {
    if (there.starts_with(from)) consider(joinPath(to, there.substr(from.size())), true);
    if (there + '/' == from) consider(to, true);
  }
  if (there.starts_with('/')) consider(there, true);
  std::vector<std::string> suffixes;  // shortest first
  const auto parts = split(there, '/');
  for (auto part = parts.rbegin(); part != parts.rend() && suffixes.size() < kLongestSuffix; ++part) {
    if (part->empty() || *part == "." || *part == "..") break;
    suffixes.push_back(suffixes.empty() ? std::string(*part) : joinPath(*part, suffixes.back()));
  }
  std::ranges::reverse(suffixes);
  for (const std::string& folder : nearFolders_) {
    for (const std::string& suffix : suffixes) consider(joinPath(folder, suffix), false);
  }
  return found;
}

FrameInfo SourceFiles::resolve(const Frame& frame) {
  const Candidate* best = nullptr;
  uint32_t bestLine = 0;
  int bestScore = 0;
  for (const Candidate& candidate : candidatesFor(frame.path)) {
    const uint32_t line = lineWithText(candidate.lines, frame);
    // A file that only shares its name with one of a library is another file.
    int score = candidate.named || frame.user ? 1 : 0;
    if (line != 0 && (score > 0 || !trim(frame.text).empty())) score = line == frame.line ? 3 : 2;
    if (score > 0 && candidate.named && bestScore == 0) score = 4;
    if (score > bestScore) std::tie(best, bestLine, bestScore) = std::tuple(&candidate, line, score);
  }
  FrameInfo info = frameInfo(frame);
  info.indent = frame.text.size() - trimLeft(frame.text).size();
  info.found = best != nullptr;
  info.dumpPath = frame.path;
  if (best == nullptr) return info;
  info.path = best->path;
  info.edited = bestLine != frame.line;
  if (!info.edited || bestLine == 0) return info;
  if (info.endLine) info.endLine = bestLine + (frame.endLine - frame.line);
  info.line = bestLine;
  info.dumpLine = frame.line;
  return info;
}

Listing<FrameInfo> SourceFiles::framesOf(NodeId node, bool allStacks) {
  constexpr size_t kMostFrames = 10000;
  const Provenance& provenance = stage_->provenance();
  const Attribution& attribution = provenance.nodes[node];
  const size_t count = allStacks || attribution.basis == Basis::Fused ? attribution.origins.size() : 1;
  Listing<FrameInfo> frames;
  for (uint32_t at = 0; at < std::min(count, attribution.origins.size()); ++at) {
    const StackId stack = attribution.origins[at].stack;
    for (const Frame* frame : provenance.table.frames(stack)) {
      if (!frames.admits(kMostFrames)) continue;
      FrameInfo& info = frames.emplace_back(resolve(*frame));
      info.shared = info.shared || (attribution.doubtful && frame == provenance.table.source(stack));
      info.stack = at;
      info.origin = frameOriginOf(*stage_, node, at);
    }
  }
  return frames;
}

const FrameInfo& nearestUserFrame(const std::vector<FrameInfo>& frames) {
  const auto own = std::ranges::find_if(frames, &FrameInfo::user);
  return own == frames.end() ? frames.front() : *own;
}

}  // namespace irnav
