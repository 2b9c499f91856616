#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/search/census.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/each_stage.h"
#include "service/debugging/table.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

std::string_view keyOf(const Value& arguments) {
  return arguments["by"].string() == "dialect" ? "dialect" : "op";
}

Value ops(Request& request) {
  const std::string& by = request["by"].string();
  if (!by.empty() && by != "op" && by != "scope" && by != "dialect") {
    throw BadRequest(fmt::format("ops: 'by' must be op, scope or dialect, not '{}'", shortened(by, 40)));
  }
  const auto count = [&](const OpenStage& stage) {
    if (by == "scope") return countOperatorsByScope(stage.program());
    return by == "dialect" ? countDialects(stage.dump()) : countOperators(stage.dump());
  };
  Value rows = Value::list();
  size_t total = 0;
  const auto add = [&](const std::vector<Count>& counts, const Value& common) {
    total += counts.size();
    for (const Count& each :
         std::span(counts).first(std::min(counts.size(), limitOf(request) - rows.size()))) {
      Value row = common;
      if (by == "scope") row.set("scope", each.scope);
      rows.push(std::move(row.set(keyOf(request.arguments), each.name).set("count", each.count)));
    }
  };
  if (const StageSet set = by == "scope" ? StageSet() : manyStages(request); set.folder) {
    for (const auto& [id, content, counts] : oncePerContent<std::vector<Count>>(request, set, count)) {
      const Stage& stage = set.folder->stages[id];
      if (set.folder->trackOf(id).kind == Track::Kind::Side && stage.path != request.path()) continue;
      Value common = Value::map(
          {{"path", stage.path}, {"line", stage.line}, {"stage", stage.name}, {"track", stage.track}});
      if (const Track& track = set.folder->trackOf(id); track.rejoins) common.set("part", track.name);
      add(*counts, common);
    }
  } else {
    add(count(oneStage(request)), {});
  }
  markCut(request, rows, total - rows.size());
  return rows;
}

using Rows = std::span<const Value>;
using Counts = std::map<std::string, int64_t>;

std::vector<Rows> runsOf(const Value& rows) {
  std::vector<Rows> runs;
  for (const Value& row : rows.items()) {
    const auto same = [&](const char* key) { return row[key] == runs.back()[0][key]; };
    if (runs.empty() || !same("path") || !same("line") || !same("scope")) runs.emplace_back(&row, 0);
    runs.back() = {runs.back().data(), runs.back().size() + 1};
  }
  return runs;
}

int64_t totalOf(Rows rows) {
  int64_t total = 0;
  for (const Value& row : rows) total += row["count"].integer();
  return total;
}

std::string nameIn(const Value& row, std::string_view key) {
  return row[key].string().empty() ? "(none)" : shortened(row[key].string(), 60);
}

Counts countsOf(Rows rows, std::string_view key) {
  Counts counts;
  for (const Value& row : rows) counts[nameIn(row, key)] += row["count"].integer();
  return counts;
}

Cell stageCell(const Value& row, std::string_view folder) {
  constexpr size_t kLongestPath = 60;
  constexpr size_t kShortFolder = 12;
  if (row["path"].string() == folder)
    return {fmt::format("{} {}", row["line"].integer(), row["stage"].string()), TokenKind::Path};
  const std::string_view path = relativePath(row["path"].string(), folder);
  if (path.size() <= kLongestPath || path == baseName(path)) return {path, TokenKind::Path};
  // A short first folder, such as a rank's, tells equal names apart.
  const std::string_view first = path.substr(0, path.find('/') + 1);
  const std::string_view kept = first.size() <= kShortFolder ? first : "";
  const bool whole = kept.size() + baseName(path).size() == path.size();
  return {fmt::format("{}{}{}", kept, whole ? "" : "…/", baseName(path)), TokenKind::Path};
}

Table histogram(Rows rows, std::string_view key) {
  constexpr int64_t kBarWidth = 30;
  Table table;
  for (const Value& row : rows) {
    std::string bar;
    for (int64_t n = row["count"].integer() * kBarWidth / rows[0]["count"].integer(); n > 0; --n) bar += "▪";
    table.row({}, {numberCell(row["count"].integer()), {nameIn(row, key), TokenKind::Function}, dimmed(bar)});
  }
  table.row({}, {numberCell(totalOf(rows)), {"in all", TokenKind::Heading}});
  return table;
}

Table byScope(const std::vector<Rows>& runs) {
  Table table;
  for (const Rows rows : runs) {
    table.row({}, {numberCell(totalOf(rows)),
                   {rows[0]["scope"].string().empty() ? "(no scope)" : rows[0]["scope"].string(),
                    TokenKind::Namespace}});
    Cell line;
    for (const Value& row : rows) {
      if (line.width() > 80) table.remark(1, std::exchange(line, {}));
      line.add("  ")
          .add(std::to_string(row["count"].integer()), TokenKind::Number)
          .add(" ")
          .add(nameIn(row, "op"), TokenKind::Function);
    }
    table.remark(1, line);
  }
  return table;
}

Cell changesBetween(const Counts& before, Counts after) {
  constexpr size_t kNamed = 3;
  for (const auto& [name, count] : before) after[name] -= count;
  std::vector<std::pair<std::string, int64_t>> changes(after.begin(), after.end());
  std::erase_if(changes, [](const auto& change) { return change.second == 0; });
  std::ranges::stable_sort(changes, [](auto& a, auto& b) { return std::abs(a.second) > std::abs(b.second); });
  Cell cell;
  for (const auto& [name, change] : std::span(changes).first(std::min(changes.size(), kNamed))) {
    cell.addApart({fmt::format("{:+} {}", change, name), change > 0 ? TokenKind::Added : TokenKind::Removed});
  }
  return changes.size() > kNamed ? cell.addApart(dimmed(fmt::format("… {} more", changes.size() - kNamed)))
                                 : cell;
}

// Only the stages that change a count. Dialects are few enough to be columns.
Table byStage(const std::vector<Rows>& runs, std::string_view key, std::string_view folder) {
  std::vector<std::string> columns;
  for (const Rows rows : key == "dialect" ? runs : std::vector<Rows>()) {
    for (const Value& row : rows) {
      if (columns.size() < 64 && std::ranges::count(columns, nameIn(row, key)) == 0)
        columns.push_back(nameIn(row, key));
    }
  }
  Table table;
  const bool hasParts = std::ranges::any_of(runs, [](Rows rows) { return rows[0].has("part"); });
  std::vector<Cell> titles = {{"stage", TokenKind::Heading},
                              {hasParts ? "of" : "", TokenKind::Heading},
                              Cell("nodes", TokenKind::Heading).alignRight()};
  for (const std::string& column : columns) titles.push_back(Cell(column, TokenKind::Heading).alignRight());
  table.row({}, std::move(titles));
  std::map<int64_t, Counts> lastOnTrack;
  size_t unchanged = 0;
  for (const Rows rows : runs) {
    Counts counts = countsOf(rows, key);
    const Counts before = std::exchange(lastOnTrack[rows[0]["track"].integer()], counts);
    if (counts == before) {
      ++unchanged;
      continue;
    }
    const Cell part = rows[0].has("part") ? Cell(shortened(rows[0]["part"].string(), 60), TokenKind::Function)
                                          : dimmed(hasParts ? "the whole" : "");
    std::vector<Cell> cells = {stageCell(rows[0], folder), part, numberCell(totalOf(rows))};
    if (columns.empty() && !before.empty()) cells.push_back(changesBetween(before, counts));
    for (const std::string& column : columns) {
      cells.push_back(counts[column] == 0 ? dimmed("·").alignRight() : numberCell(counts[column]));
    }
    table.row(rows[0], std::move(cells));
  }
  if (unchanged > 0)
    table.remark(0, dimmed(fmt::format("{} with unchanged counts left out", counted(unchanged, "stage"))));
  return table;
}

void renderOps(const Value& rows, const Value& arguments, Page& page) {
  if (rows.size() == 0) return;
  if (rows.at(0).has("stage"))
    return byStage(runsOf(rows), keyOf(arguments), arguments["path"].string()).writeTo(page);
  (rows.at(0).has("scope") ? byScope(runsOf(rows)) : histogram(rows.items(), keyOf(arguments))).writeTo(page);
}

}  // namespace

Method opsMethod() {
  return {
      .name = "ops",
      .summary = "Count operators, by scope or dialect, in one stage or from stage to stage",
      .arguments = {{"path", Argument::Type::Place, "a dump, or a folder for all its stages",
                     Argument::Need::Positional},
                    {"by", Argument::Type::String, "op (the default), scope or dialect"},
                    kLimit},
      .result =
          "[{op, count}], most frequent first; by scope with `scope`, by dialect with `dialect` for `op`; "
          "for several stages with `path`, `line`, `stage` and `track`, and `part` where a stage shows only "
          "one function",
      .run = ops,
      .render = renderOps};
}

}  // namespace irnav
