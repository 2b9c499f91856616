#include "queries/stages.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/groups.h"

namespace irnav {
namespace {

// Views have no heading, and are not listed.
std::string trackHeading(const StageRow& row) {
  if (row.view) return {};
  return fmt::format("{}{}compilation {}, {}{}", row.rank, row.rank.empty() ? "" : ", ", row.compilation,
                     row.kind == Track::Kind::Side ? "side graphs" : row.track,
                     row.stale ? " (left over from an earlier run)" : "");
}

void writeStage(const StageRow& row, Page& page) {
  const bool idle = row.changed == false;
  Phrase& line = page.line(row);
  const auto addCount = [&](std::optional<size_t> count, char sign, TokenKind kind) {
    line.add(fmt::format("{:>8}", count > 0U ? fmt::format("{}{}", sign, count.value_or(0)) : ""), kind);
  };
  if (row.changed) {
    line.add(fmt::format("{:>8}", row.nodes.value_or(0)), idle ? TokenKind::Comment : TokenKind::Number);
    addCount(row.added, '+', TokenKind::Added);
    addCount(row.removed, '-', TokenKind::Removed);
    addCount(row.modified, '~', TokenKind::Changed);
  }
  line.add("  ").add(page.shortPath(row.path), idle ? TokenKind::Comment : TokenKind::Path);
  const TokenKind usual = idle ? TokenKind::Comment : TokenKind::Plain;
  const bool sharesFile = row.line > 1;
  if (sharesFile) line.add(fmt::format(":{}", row.line), usual);
  // A name of one word is in its file's name already.
  if (sharesFile || contains(row.name, " ")) line.add("  " + row.name, usual);
}

}  // namespace

void writeText(const std::vector<StageRow>& rows, Page& page) {
  for (const auto& [title, members] : groupedBy(rows, trackHeading)) {
    if (title.empty()) continue;
    const bool isFirst = page.lines().empty();
    (isFirst ? page.line() : page.paragraph()).add(heading(title));
    if (isFirst && members[0]->changed) page.line().add(dimmed("   nodes   added removed changed  stage"));
    for (const StageRow* row : members) writeStage(*row, page);
  }
}

}  // namespace irnav
