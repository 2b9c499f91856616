#include "queries/ops.h"

#include <fmt/format.h>

#include <map>

#include "support/paths.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/frames.h"
#include "text/rank_folding.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

// The rows of one stage, or of one scope.
using CountGroup = std::span<const OpCount>;
using CountsByName = std::map<std::string, int64_t>;

std::vector<CountGroup> countGroups(CountGroup rows) {
  std::vector<CountGroup> groups;
  for (const OpCount& row : rows) {
    if (groups.empty() || row.stage != groups.back()[0].stage || row.scope != groups.back()[0].scope)
      groups.emplace_back(&row, 0);
    groups.back() = {groups.back().data(), groups.back().size() + 1};
  }
  return groups;
}

Phrase totalOf(CountGroup rows) {
  size_t total = 0;
  for (const OpCount& row : rows) total += row.count;
  return spellCount(total);
}

std::string countedName(const OpCount& row) { return row.name.empty() ? "(none)" : shortened(row.name, 60); }

std::string stageLabel(const StageInfo& stage, std::string_view folder) {
  constexpr size_t kLongestPath = 60;
  constexpr size_t kShortFolder = 12;
  if (stage.path == folder) return fmt::format("{} {}", stage.line, stage.name);
  const std::string_view path = relativePath(stage.path, folder);
  if (path.size() <= kLongestPath || path == baseName(path)) return std::string(path);
  // A short first folder, such as a rank's, tells equal names apart.
  const std::string_view first = path.substr(0, path.find('/') + 1);
  const std::string_view kept = first.size() <= kShortFolder ? first : "";
  const bool whole = kept.size() + baseName(path).size() == path.size();
  return fmt::format("{}{}{}", kept, whole ? "" : "…/", baseName(path));
}

Phrase totalTitle(const Listing<OpCount>& rows) {
  return heading(rows.omitted > 0 ? "in these rows" : "in all");
}

Table histogram(const Listing<OpCount>& rows) {
  constexpr size_t kBarWidth = 30;
  Table table;
  for (const OpCount& row : rows) {
    std::string bar;
    for (size_t n = row.count * kBarWidth / rows[0].count; n > 0; --n) bar += "▪";
    table.row({}, {spellCount(row.count), {countedName(row), TokenKind::Function}, dimmed(bar)});
  }
  table.row({}, {totalOf(rows), totalTitle(rows)});
  return table;
}

Table byScope(const Listing<OpCount>& all) {
  const std::vector<CountGroup> groups = countGroups(all);
  Table table;
  for (const CountGroup rows : groups) {
    const std::string scope = rows[0].scope.value_or("");
    const bool mayBeCut = all.omitted > 0 && rows.data() == groups.back().data();
    table.row({}, {totalOf(rows), dimmed(mayBeCut ? "or more in " : "")
                                      .add(scope.empty() ? "(no scope)" : scope, TokenKind::Namespace)});
    Phrase line;
    for (const OpCount& row : rows) {
      if (line.width() > 80) table.remark(1, std::exchange(line, {}));
      line.add("  ").add(spellCount(row.count)).addWord({countedName(row), TokenKind::Function});
    }
    table.remark(1, line);
  }
  return table;
}

Table byLine(const Listing<OpCount>& rows) {
  Table table;
  for (const OpCount& row : rows) {
    const std::string quote = row.source ? shortened(row.source->text, 60) : "";
    table.row(row.source ? targetOf(*row.source) : Place(),
              {spellCount(row.count),
               spellSource(row.source),
               warning(row.copies ? fmt::format("{} copies", *row.copies) : ""),
               plain(quote),
               {shortened(join(row.ops, " "), 40), TokenKind::Function}});
  }
  table.row({}, {totalOf(rows), totalTitle(rows)});
  return table;
}

Phrase largestChanges(const CountsByName& before, CountsByName after) {
  for (const auto& [name, count] : before) after[name] -= count;
  std::vector<std::pair<std::string, int64_t>> changes(after.begin(), after.end());
  std::erase_if(changes, [](const auto& change) { return change.second == 0; });
  std::ranges::stable_sort(changes, [](auto& a, auto& b) { return std::abs(a.second) > std::abs(b.second); });
  const size_t named = std::min<size_t>(changes.size(), 3);
  Phrase phrase;
  for (const auto& [name, change] : std::span(changes).first(named))
    phrase.addApart(
        {fmt::format("{:+} {}", change, name), change > 0 ? TokenKind::Added : TokenKind::Removed});
  return phrase.addApart(spellMore(changes.size() - named));
}

// It lists only the stages that change a count. Dialects are few enough to be columns.
Table byStage(CountGroup all, std::string_view folder) {
  std::vector<std::string> columns;
  for (const OpCount& row : all) {
    if (row.isDialect && columns.size() < 64 && std::ranges::count(columns, countedName(row)) == 0)
      columns.push_back(countedName(row));
  }
  Table table;
  const bool hasParts =
      std::ranges::any_of(all, [](const OpCount& row) { return row.stage->part.has_value(); });
  std::vector<Phrase> titles = {heading("stage"), heading(hasParts ? "of" : ""),
                                heading("nodes").alignRight()};
  for (const std::string& column : columns) titles.push_back(heading(column).alignRight());
  table.row({}, std::move(titles));
  std::map<TrackId, CountsByName> lastOnTrack;
  size_t unchanged = 0;
  for (const CountGroup rows : countGroups(all)) {
    const CountedStage& stage = *rows[0].stage;
    if (stage.isCut) {
      table.row(
          stage,
          {{stageLabel(stage, folder), TokenKind::Path}, {}, {}, dimmed("the list is cut in this stage")});
      continue;
    }
    CountsByName counts;
    for (const OpCount& row : rows) counts[countedName(row)] += static_cast<int64_t>(row.count);
    const CountsByName before = std::exchange(lastOnTrack[stage.track], counts);
    if (counts == before) {
      ++unchanged;
      continue;
    }
    const Phrase part = stage.part ? Phrase(shortened(*stage.part, 60), TokenKind::Function)
                                   : dimmed(hasParts ? "the whole" : "");
    std::vector<Phrase> cells = {{stageLabel(stage, folder), TokenKind::Path}, part, totalOf(rows)};
    if (columns.empty() && !before.empty()) cells.push_back(largestChanges(before, counts));
    for (const std::string& column : columns)
      cells.push_back(counts[column] == 0 ? dimmed("·").alignRight() : spellCount(counts[column]));
    table.row(stage, std::move(cells));
  }
  if (unchanged > 0) table.remark(0, dimmed(counted(unchanged, "stage") + " with unchanged counts left out"));
  return table;
}

void writeRanksByStage(const Listing<OpCount>& rows, std::string_view folder, Page& page) {
  const auto rankOf = [](const OpCount& row) -> const std::string& { return row.stage->rank; };
  const auto hashOfRow = [](const OpCount& row) {
    return mix(hashOf(row.stage->name), hashOf(row.name), row.count);
  };
  const auto all = foldRanks(CountGroup(rows), page, rankOf, hashOfRow);
  const auto isFolded = [](const AlikeRanks<OpCount>& alike) { return alike.ranks.size() > 1; };
  if (std::ranges::none_of(all, isFolded)) return byStage(rows, folder).writeTo(page);
  for (const auto& [ranks, own] : all) {
    const bool isCut = rows.omitted > 0 && &own.back() == &rows.back();
    (page.lines().empty() ? page.line() : page.paragraph()).add(heading(spellRankFolders(ranks)));
    if (isCut) {
      page.lastLine().add(dimmed(": the list is cut here"));
    } else {
      byStage(own, folder).writeTo(page);
    }
  }
  page.paragraph().add(dimmed("Ranks with the same counts are shown once; --unfold lists each."));
}

}  // namespace

void writeText(const Listing<OpCount>& rows, const OpsArguments& arguments, Page& page) {
  if (rows.empty()) return;
  if (rows[0].source) return byLine(rows).writeTo(page);
  if (rows[0].stage) return writeRanksByStage(rows, arguments.at.path, page);
  (rows[0].scope ? byScope(rows) : histogram(rows)).writeTo(page);
}

}  // namespace irnav
