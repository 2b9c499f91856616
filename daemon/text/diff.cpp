#include "queries/diff.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/groups.h"
#include "text/spelling.h"
#include "text/words.h"

namespace irnav {
namespace {

using Fate = DiffTally::Fate;

constexpr size_t kDiffWidth = 100;

struct DiffRow {
  Fate fate;
  const NodeInfo* node;
  std::vector<std::string> details = {};
};

// The text with the sign of that fate before it, in the fate's colour.
Phrase marked(Fate fate, std::string_view text) {
  if (fate == Fate::Changed) return {fmt::format("~{}", text), TokenKind::Changed};
  if (fate == Fate::Added) return {fmt::format("+{}", text), TokenKind::Added};
  return {fmt::format("-{}", text), TokenKind::Removed};
}

std::string tallyText(const DiffTally& tally) {
  return tally.op.empty() ? counted(tally.count, "subgraph")
                          : fmt::format("{} {}", tally.count, shortened(tally.op, 40));
}

void writeSummary(const StageDiff& diff, Page& page) {
  page.line();
  for (const DiffTally& tally : diff.summary) {
    const Phrase count = marked(tally.fate, tallyText(tally));
    (page.lastLine().width() + 2 + count.width() > kDiffWidth ? page.line() : page.lastLine())
        .addApart(count);
  }
  for (const auto& [fate, stage] : {std::pair(Fate::Removed, diff.from), std::pair(Fate::Added, diff.to)})
    page.line(stage).add(marked(fate, " ")).add(page.spell({stage.path, stage.line > 1 ? stage.line : 0}));
}

// The removed nodes come first, since their lines are those of the other file.
std::vector<DiffRow> diffRows(const StageDiff& diff) {
  std::vector<DiffRow> rows;
  for (const NodeInfo& node : diff.removed) rows.push_back({Fate::Removed, &node});
  for (const NodeInfo& node : diff.added) rows.push_back({Fate::Added, &node});
  for (const ChangedNode& change : diff.changed)
    rows.push_back({Fate::Changed, &change.to, spellOut(change.details)});
  std::ranges::stable_sort(
      rows, {}, [](const DiffRow& row) { return std::pair(row.fate != Fate::Removed, row.node->line); });
  return rows;
}

std::string scopeHeading(const DiffRow& row) {
  if (row.node->kind == NodeKind::Parameter) return "parameters";
  if (!row.node->scope.empty()) return row.node->scope;
  return row.node->graph.empty() ? "top level" : "@" + row.node->graph;
}

void writeDiffRow(const DiffRow& row, Page& page) {
  constexpr size_t kMostDetails = 3;
  Phrase& line =
      page.line(*row.node).add("  ").add(marked(row.fate, fmt::format(" {:>6}  ", row.node->line)));
  line.add(spellTypedNode(*row.node));
  const auto shown = std::span(row.details).first(std::min(row.details.size(), kMostDetails));
  line.addApart(dimmed(fmt::to_string(fmt::join(shown, "; "))));
  if (shown.size() < row.details.size())
    line.add(dimmed(fmt::format("; {} more", row.details.size() - kMostDetails)));
}

void writeStageDiff(const StageDiff& diff, size_t mostRows, Page& page) {
  if (diff.summary.empty()) {
    page.line().add("no difference");
    return;
  }
  writeSummary(diff, page);
  const std::vector<DiffRow> all = diffRows(diff);
  size_t count = 0;
  for (const auto& [title, rows] : groupedBy(all, scopeHeading)) {
    if (count < mostRows) page.paragraph().add(title, TokenKind::Namespace);
    for (const DiffRow* row : rows) {
      if (++count <= mostRows) writeDiffRow(*row, page);
    }
  }
  if (count > mostRows)
    page.line().add(dimmed(fmt::format("  and {} more; diff these two files to see all", count - mostRows)));
}

void writeUnpaired(const std::vector<StageInfo>& stages, std::string_view run, Page& page) {
  if (stages.empty()) return;
  std::vector<std::string> names(stages.size());
  std::ranges::transform(stages, names.begin(), &StageInfo::name);
  page.line(stages[0])
      .add(warning(fmt::format("{} only in the {}: ", counted(names.size(), "stage"), run)))
      .add(dimmed(shortened(join(names, ", "), kDiffWidth)));
}

}  // namespace

std::string summaryOf(const StageDiff& diff) {
  std::vector<std::string> parts;
  for (const DiffTally& tally : diff.summary)
    parts.push_back(marked(tally.fate, "").text() + tallyText(tally));
  return join(parts, ", ");
}

void writeText(const StageDiff& diff, Page& page) { writeStageDiff(diff, SIZE_MAX, page); }

void writeText(const RunDiff& diff, Page& page) {
  constexpr size_t kMostRows = 40;
  const auto differing = std::ranges::count(diff.stages, std::optional(true), &ComparedStage::changed);
  const std::string paired = counted(diff.stages.size(), "stage");
  page.line().add(differing == 0 ? "no difference in " + paired
                                 : fmt::format("{} of {} differ", differing, paired));
  writeUnpaired(diff.onlyFrom, "first", page);
  writeUnpaired(diff.onlyTo, "second", page);
  if (!diff.firstDifference) return;
  const auto write = [&](std::string_view title, const StageDiff& stages) {
    page.paragraph().add(heading(fmt::format("{}: {}", title, stages.name.value_or(""))));
    writeStageDiff(stages, kMostRows, page);
  };
  write("First difference", *diff.firstDifference);
  if (diff.last.to != diff.firstDifference->to) write("Last stage", diff.last);
}

}  // namespace irnav
