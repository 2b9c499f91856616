#include "support/pasted_text.h"

#include <algorithm>
#include <array>
#include <vector>

#include "support/limits.h"
#include "support/line_prefix.h"
#include "support/stray_characters.h"
#include "support/substitutes.h"
#include "support/text.h"

namespace irnav {
namespace {

bool isEmptyLine(std::string_view line) { return trim(line).empty(); }

// After a carriage return, a terminal prints over a prompt or a progress bar.
void dropOverprinted(RewrittenText& pasted, Landmarks landmarks) {
  if (!contains(pasted.text(), "\r")) return;
  Rewrite rewrite(pasted.text());
  for (std::string_view rest = pasted.text(); !rest.empty();) {
    const std::string_view line = takeWholeLine(rest);
    const size_t start = trimRight(line).rfind('\r') + 1;
    const bool overprints =
        start > 0 && (isEmptyLine(line.substr(0, start)) || landmarkIn(line.substr(start), landmarks));
    rewrite.keep(line.substr(overprints ? start : 0));
  }
  pasted.apply(std::move(rewrite));
}

bool endsFirstLines(std::string_view mark, std::string_view lines) {
  constexpr size_t kLinesTested = 12;
  size_t count = 0;
  while (count < kLinesTested && contains(lines, "\n")) {
    const std::string_view line = trimRight(takeWholeLine(lines));
    if (line.empty()) continue;
    if (!line.ends_with(mark)) return false;
    ++count;
  }
  return count >= 3;
}

// The edge of a pane, Markdown's line break, or the line end as `cat -A` and editors show it.
void dropSuffix(RewrittenText& pasted, Landmarks landmarks) {
  constexpr std::array<std::string_view, 6> kMarks = {"│", "|", "\\", "^M$", "$", "¬"};
  const std::string_view lines =
      fromFirstLandmark(pasted.text().substr(0, limits::kLogPreambleBytes), landmarks);
  const auto* mark = std::ranges::find_if(kMarks, [&](auto each) { return endsFirstLines(each, lines); });
  if (mark == kMarks.end()) return;
  Rewrite rewrite(pasted.text());
  for (std::string_view rest = pasted.text(); !rest.empty();) {
    const std::string_view line = takeWholeLine(rest);
    const std::string_view text = trimRight(line);
    rewrite.keep(text.ends_with(*mark) ? trimRight(text.substr(0, text.size() - mark->size())) : text);
    rewrite.keep(line.substr(text.size()));
  }
  pasted.apply(std::move(rewrite));
}

void cleanCharacters(RewrittenText& pasted, Landmarks landmarks) {
  if (mayHoldStrayCharacters(pasted.text())) pasted.apply(withoutStrayCharacters(pasted.text()));
  if (hasBackslashEscapes(pasted.text())) pasted.apply(withoutBackslashEscapes(pasted.text()));
  if (hasLookalikes(pasted.text())) pasted.apply(withoutLookalikes(pasted.text()));
  dropOverprinted(pasted, landmarks);
  dropSuffix(pasted, landmarks);
}

// Returns the number of other writers.
uint32_t dropPrefix(RewrittenText& pasted, const LinePrefix& prefix, bool keepsOtherWriters) {
  const std::vector<uint32_t> writers = prefix.writersOf(pasted.text());
  Rewrite rewrite(pasted.text());
  std::vector<std::pair<uint32_t, std::string_view>> others;
  size_t index = 0;
  for (std::string_view rest = pasted.text(); !rest.empty(); ++index) {
    const std::string_view line = prefix.strip(takeWholeLine(rest));
    if (writers.empty() || writers[index] == 0) {
      rewrite.keep(line);
    } else if (keepsOtherWriters) {
      others.emplace_back(writers[index], line);
    }
  }
  std::ranges::stable_sort(others, {}, &std::pair<uint32_t, std::string_view>::first);
  for (const auto& [writer, line] : others) rewrite.keep(line);
  pasted.apply(std::move(rewrite));
  return writers.empty() ? 0 : std::ranges::max(writers);
}

// Of Markdown, this keeps the fenced blocks that hold the compiler's text.
void dropProse(RewrittenText& pasted, Landmarks landmarks) {
  const std::string_view text = pasted.text();
  if (!contains(text, "```") && !contains(text, "\n~~~\n") && !text.starts_with("~~~")) return;
  const auto isFence = [](std::string_view line) {
    line = trim(line);
    return (line.starts_with("```") && !contains(line.substr(line.find_last_of('`', 8) + 1), "`")) ||
           (line.starts_with("~~~") && !line.starts_with("~~~~") && !contains(line, "^"));
  };
  std::vector<std::string_view> parts = {text.substr(0, 0)};  // prose and blocks by turns
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = takeWholeLine(rest);
    if (isFence(line)) {
      parts.push_back(rest.substr(0, 0));
    } else {
      parts.back() = text.substr(parts.back().data() - text.data(), parts.back().size() + line.size());
    }
  }
  // Prose may quote a landmark, but does not start a line with one. A part that does is kept in any case.
  const auto isOfCompiler = [&](size_t at) {
    for (std::string_view rest = parts[at]; !rest.empty();) {
      const auto start = landmarkIn(trimLeft(takeWholeLine(rest)), landmarks);
      if (start && (at % 2 == 1 || start == 0U)) return true;
    }
    return false;
  };
  Rewrite rewrite(text);
  bool keepsAny = false;
  for (size_t at = 0; at < parts.size(); ++at) {
    if (!isOfCompiler(at)) continue;
    rewrite.keep(parts[at]);
    keepsAny = true;
  }
  if (keepsAny) pasted.apply(std::move(rewrite));
}

bool isDoubleSpaced(std::string_view lines) {
  constexpr size_t kLinesTested = 12;
  size_t count = 0;
  while (count < kLinesTested && !lines.empty()) {
    if (isEmptyLine(takeWholeLine(lines))) continue;
    if (!isEmptyLine(takeWholeLine(lines))) return false;
    ++count;
  }
  return count >= 3;
}

void dropSpacing(RewrittenText& pasted, Landmarks landmarks) {
  if (!isDoubleSpaced(fromFirstLandmark(pasted.text(), landmarks))) return;
  Rewrite rewrite(pasted.text());
  bool afterKept = false;
  for (std::string_view rest = pasted.text(); !rest.empty();) {
    const std::string_view line = takeWholeLine(rest);
    afterKept = !afterKept || !isEmptyLine(line);
    if (afterKept) rewrite.keep(line);
  }
  pasted.apply(std::move(rewrite));
}

bool opensBlock(std::string_view line) { return trimRight(line.substr(0, line.find(" //"))).ends_with('{'); }

// Whether no line is indented, not even a statement inside braces.
bool hasLostIndentation(std::string_view lines, Landmarks landmarks) {
  bool hasFlushStatement = false;
  for (std::string_view before; !lines.empty();) {
    const std::string_view line = takeWholeLine(lines);
    if (isEmptyLine(line)) continue;
    if (isBlank(line[0])) return false;
    hasFlushStatement = hasFlushStatement || (opensBlock(before) && landmarkIn(line, landmarks) == 0U);
    before = line;
  }
  return hasFlushStatement;
}

void restoreIndentation(RewrittenText& pasted, Landmarks landmarks) {
  if (!hasLostIndentation(pasted.text(), landmarks)) return;
  Rewrite rewrite(pasted.text());
  size_t depth = 0;
  for (std::string_view rest = pasted.text(); !rest.empty();) {
    const std::string_view line = takeWholeLine(rest);
    if (line.starts_with('}') && depth > 0) --depth;
    if (landmarkIn(line, landmarks, Landmark::Kind::Margin) == 0U) depth = 0;
    // The depth is capped so that a text of nothing but braces cannot grow without bound.
    if (!isEmptyLine(line)) rewrite.put(std::string(2 * std::min<size_t>(depth, 8), ' '), line);
    rewrite.keep(line);
    if (opensBlock(line)) ++depth;
  }
  pasted.apply(std::move(rewrite));
}

}  // namespace

TidiedText tidyDump(std::string_view text, Landmarks landmarks) {
  TidiedText pasted(text);
  cleanCharacters(pasted, landmarks);
  if (const auto prefix = LinePrefix::ofDump(pasted.text().substr(0, limits::kLogPreambleBytes), landmarks))
    pasted.otherWriters = dropPrefix(pasted, *prefix, false);
  dropProse(pasted, landmarks);
  dropSpacing(pasted, landmarks);
  restoreIndentation(pasted, landmarks);
  return pasted;
}

TidiedText tidyLog(std::string_view text, Landmarks landmarks) {
  TidiedText pasted(text);
  cleanCharacters(pasted, landmarks);
  if (const auto prefix = LinePrefix::ofLog(pasted.text(), landmarks)) dropPrefix(pasted, *prefix, true);
  dropProse(pasted, landmarks);
  dropSpacing(pasted, landmarks);
  return pasted;
}

}  // namespace irnav
