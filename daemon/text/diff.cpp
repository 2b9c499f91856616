#include "queries/diff.h"

#include <fmt/format.h>

#include <set>

#include "support/text.h"
#include "text/answers.h"
#include "text/diff_rows.h"
#include "text/groups.h"
#include "text/rank_folding.h"
#include "text/spelling.h"

namespace irnav {
namespace {

using Fate = DiffTally::Fate;

constexpr size_t kDiffWidth = 100;

std::string tallyText(const DiffTally& tally) {
  return tally.op.empty() ? counted(tally.count, "subgraph")
                          : fmt::format("{} {}", tally.count, shortened(tally.op, 40));
}

// Each fate starts a line of its own if they do not fit on one, and then gets a few.
void writeSummary(const StageDiff& diff, Page& page) {
  constexpr size_t kLinesOfFate = 6;
  const bool isLong = summaryOf(diff).size() > 2 * kDiffWidth;
  const auto fateOf = [&](const DiffTally& tally) { return isLong ? marked(tally.fate, "").text() : ""; };
  for (const auto& [sign, tallies] : groupedBy(diff.summary, fateOf)) {
    const size_t start = page.lines().size();
    page.line();
    size_t hidden = 0;
    for (const DiffTally* tally : tallies) {
      const Phrase count = marked(tally->fate, tallyText(*tally));
      const bool fits = page.lastLine().width() + 2 + count.width() <= kDiffWidth;
      const bool isFull =
          hidden > 0 || (!fits && page.lines().size() - start == kLinesOfFate && !page.unfolds);
      if (isFull && !tally->op.empty()) {
        ++hidden;
      } else {
        (fits || isFull ? page.lastLine() : page.line()).addApart(count);
      }
    }
    page.lastLine().addApart(spellMore(hidden));
  }
  for (const auto& [fate, stage] : {std::pair(Fate::Removed, diff.from), std::pair(Fate::Added, diff.to)})
    page.line(stage).add(marked(fate, " ")).add(page.spell({stage.path, stage.line > 1 ? stage.line : 0}));
}

void writeStageDiff(const StageDiff& diff, size_t room, Page& page) {
  if (diff.summary.empty()) {
    page.line().add("no difference");
    return;
  }
  writeSummary(diff, page);
  writeDiffRows(diff, room, page);
}

std::string namesOfStages(const std::vector<StageInfo>& stages) {
  std::vector<std::string> names(stages.size());
  std::ranges::transform(stages, names.begin(), &StageInfo::name);
  return shortened(join(names, ", "), kDiffWidth);
}

void writeUnpaired(const std::vector<StageInfo>& stages, std::string_view run, Page& page) {
  if (stages.empty()) return;
  page.line(stages[0])
      .add(warning(fmt::format("{} only in the {}: ", counted(stages.size(), "stage"), run)))
      .add(dimmed(namesOfStages(stages)));
}

// What one run lacks of its ranks, once for all those that lack the same.
void writeLackingRanks(const std::vector<UnequalRank>& ranks, bool ofSecond, Page& page) {
  constexpr size_t kMostLines = 8;
  const std::string_view run = ofSecond ? "second" : "first";
  const auto lacked = [&](const UnequalRank& rank) -> auto& {
    return ofSecond ? rank.onlyFrom : rank.onlyTo;
  };
  const auto lack = [&](const UnequalRank& rank) -> std::string {
    if (lacked(rank).empty()) return {};
    if (rank.common == 0) return fmt::format("missing from the {} run", run);
    const std::string stages = counted(lacked(rank).size(), "stage");
    if (ofSecond ? rank.toEndsEarly : rank.fromEndsEarly)
      return fmt::format("short in the {} run, which ends at {}, {} early", run, rank.lastCommon, stages);
    return fmt::format("the {} run lacks {}: {}", run, stages, namesOfStages(lacked(rank)));
  };
  size_t count = 0;
  for (const auto& [text, members] : groupedBy(ranks, lack)) {
    if (text.empty() || (++count > kMostLines && !page.unfolds)) continue;
    std::vector<std::string> names;
    for (const UnequalRank* rank : members) names.push_back(rank->rank);
    page.line(lacked(*members[0])[0]).add(warning(spellRankFolders(names) + ": " + text));
  }
  if (count > kMostLines && !page.unfolds)
    page.line().add(spellMore(count - kMostLines)).add(dimmed("; --unfold lists them"));
}

// It is empty unless only some of the ranks differ.
std::string differingRanks(const RunDiff& diff) {
  std::set<std::string> all;
  std::set<std::string> differing;
  for (const ComparedStage& stage : diff.stages) {
    all.insert(stage.rank);
    if (stage.changed == true) differing.insert(stage.rank);
  }
  if (differing.empty() || differing.size() == all.size()) return {};
  return ", all in " + spellRankFolders({differing.begin(), differing.end()});
}

}  // namespace

std::string summaryOf(const StageDiff& diff) {
  std::vector<std::string> parts;
  parts.reserve(diff.summary.size());
  for (const DiffTally& tally : diff.summary)
    parts.push_back(marked(tally.fate, "").text() + tallyText(tally));
  return join(parts, ", ");
}

void writeText(const StageDiff& diff, Page& page) {
  constexpr size_t kRoom = 160;
  writeStageDiff(diff, kRoom, page);
}

void writeText(const RunDiff& diff, Page& page) {
  constexpr size_t kRoom = 64;
  const auto differing = std::ranges::count(diff.stages, std::optional(true), &ComparedStage::changed);
  const std::string paired = counted(diff.stages.size(), "stage");
  page.line().add(differing == 0 && !diff.firstDifference
                      ? "no difference in " + paired
                      : fmt::format("{} of {} differ", differing, paired));
  page.lastLine().add(differingRanks(diff));
  if (differing == 0 && !(diff.onlyFrom.empty() && diff.onlyTo.empty()))
    page.lastLine().add(" that both have");
  for (const bool ofSecond : {true, false}) {
    if (diff.ranks.empty())
      writeUnpaired(ofSecond ? diff.onlyFrom : diff.onlyTo, ofSecond ? "first" : "second", page);
    writeLackingRanks(diff.ranks, ofSecond, page);
  }
  page.line().add(dimmed("This compares graphs, not values. For dumped tensors, use irnav diverge."));
  if (!diff.firstDifference) return;
  const auto write = [&](std::string_view title, const StageDiff& stages) {
    page.paragraph().add(heading(fmt::format("{}: {}", title, stages.name.value_or(""))));
    writeStageDiff(stages, kRoom, page);
  };
  write("First difference", *diff.firstDifference);
  if (diff.last.to != diff.firstDifference->to) write("Last stage", diff.last);
}

}  // namespace irnav
