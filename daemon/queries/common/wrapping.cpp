#include "queries/common/wrapping.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <vector>

#include "support/landmarks.h"
#include "support/limits.h"
#include "support/text.h"
#include "workspace/recognition.h"

namespace irnav {
namespace {

constexpr size_t kWidestWindow = 400;

// It is equal for the lines that a loop prints.
std::string withoutNumbers(std::string_view line) {
  std::string words(line);
  std::erase_if(words, [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; });
  return words;
}

// The rows of a table and the records of a log are told by this.
std::string_view startOfLine(std::string_view line) { return line.substr(0, 4); }

// The width at which many lines end, or 0.
size_t commonEdge(const std::vector<std::string_view>& lines, bool isDamaged) {
  std::map<std::string_view, size_t> widths;
  size_t widest = 0;
  for (const std::string_view line : lines) {
    widest = std::max(widest, widths[line] = displayWidth(line));
    if (widest > kWidestWindow) return 0;
  }
  std::set<std::string> kinds;
  for (const auto& [line, width] : widths) {
    if (width == widest) kinds.insert(isDamaged ? withoutNumbers(line) : std::string(startOfLine(line)));
  }
  return kinds.size() < (isDamaged ? 3 : 4) ? 0 : widest;
}

bool hasSeveralWords(std::string_view line) { return contains(trimLeft(line), " "); }

bool mayBeRestOf(std::string_view above, std::string_view line) {
  return !line.empty() && (isLetter(line[0]) || isDigit(line[0]) || contains("\"'(<:", line.substr(0, 1))) &&
         hasSeveralWords(above) && startOfLine(line) != startOfLine(above) &&
         landmarkIn(line, dumpLandmarks()) != 0U;
}

// The width at which several lines break because the next word did not fit, or 0.
size_t fillingEdge(const std::vector<std::string_view>& lines) {
  // A word that is longer than a line may stick out.
  size_t widest = 0;
  for (const std::string_view line : lines) {
    if (hasSeveralWords(line)) widest = std::max(widest, displayWidth(line));
    if (widest > kWidestWindow) return 0;
  }
  std::set<std::string> broken;
  for (size_t at = 0; at + 1 < lines.size(); ++at) {
    const std::string_view next = lines[at + 1];
    if (!mayBeRestOf(lines[at], next)) continue;
    if (displayWidth(lines[at]) + 1 + displayWidth(next.substr(0, next.find(' '))) > widest)
      broken.insert(withoutNumbers(lines[at]));
  }
  return broken.size() < 3 ? 0 : widest;
}

}  // namespace

std::string describeWrapping(const Source& text, bool isDamaged) {
  const std::string start = text.read(0, limits::kMiB);
  std::vector<std::string_view> lines = split(start, '\n');
  std::ranges::transform(lines, lines.begin(), trimRight);
  size_t edge = commonEdge(lines, isDamaged);
  if (edge == 0) edge = fillingEdge(lines);
  return edge == 0
             ? ""
             : fmt::format("lines seem to be wrapped or cut off at column {}: get the file itself", edge);
}

}  // namespace irnav
