#include "text/diff_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "support/text.h"
#include "text/groups.h"
#include "text/spelling.h"
#include "text/table.h"
#include "text/words.h"

namespace irnav {
namespace {

using Fate = DiffTally::Fate;

struct DiffRow {
  Fate fate;
  size_t index;  // in the list of its fate
  const NodeInfo* node;
  const std::vector<Difference>* details = nullptr;
  std::string part = {};  // its Cell, or else its scope
  bool computes = false;
};

// The removed nodes come first, since their lines are those of the other file.
std::vector<DiffRow> diffRows(const StageDiff& diff) {
  std::vector<DiffRow> rows;
  rows.reserve(diff.removed.size() + diff.added.size() + diff.changed.size());
  for (size_t at = 0; at < diff.removed.size(); ++at) rows.push_back({Fate::Removed, at, &diff.removed[at]});
  for (size_t at = 0; at < diff.added.size(); ++at) rows.push_back({Fate::Added, at, &diff.added[at]});
  for (size_t at = 0; at < diff.changed.size(); ++at)
    rows.push_back({Fate::Changed, at, &diff.changed[at].to, &diff.changed[at].details});
  std::ranges::stable_sort(
      rows, {}, [](const DiffRow& row) { return std::pair(row.fate != Fate::Removed, row.node->line); });
  return rows;
}

std::string scopeHeading(const DiffRow& row) {
  if (row.node->kind == NodeKind::Parameter) return "parameters";
  if (!row.node->scope.empty()) return row.node->scope;
  return row.node->graph.empty() ? "top level" : "@" + row.node->graph;
}

void writeDiffRow(const DiffRow& row, const Phrase& times, Page& page) {
  constexpr size_t kMostDetails = 3;
  Phrase& line =
      page.line(*row.node).add("  ").add(marked(row.fate, fmt::format(" {:>6}  ", row.node->line)));
  line.add(spellTypedNode(*row.node)).addApart(times);
  const auto details = row.details != nullptr ? spellOut(*row.details) : std::vector<std::string>();
  const auto shown = std::span(details).first(std::min(details.size(), kMostDetails));
  line.addApart(dimmed(fmt::to_string(fmt::join(shown, "; "))));
  if (shown.size() < details.size())
    line.add(dimmed(fmt::format("; {} more", details.size() - kMostDetails)));
}

// Puts a star for each number. One that ends a word, as in fc1, tells siblings apart unless `inWords` is set.
std::string starred(std::string_view text, bool inWords) {
  std::string pattern;
  while (!text.empty()) {
    const size_t digits = countDigits(text);
    const bool isIndex = digits > 0 && (inWords || pattern.empty() || !isLetter(pattern.back()));
    pattern += isIndex ? "*" : text.substr(0, std::max<size_t>(digits, 1));
    text.remove_prefix(std::max<size_t>(digits, 1));
  }
  return pattern;
}

// What the rows of one change have in common, in whichever layer it happens.
std::string kindOfChange(const DiffRow& row) {
  std::string kind = marked(row.fate, row.node->op).text() + starred(row.node->callee, true) +
                     spellType(row.node->type).text();
  for (size_t at = 0; row.details != nullptr && at < row.details->size(); ++at) {
    const Difference& each = (*row.details)[at];
    // The name of a node or a graph is numbered anew in each layer. A constant is not.
    const auto value = [](const std::string& text) {
      return text.starts_with('%') || text.starts_with('@') ? starred(text, true) : text;
    };
    kind += fmt::format("|{} {} {} {} {}", static_cast<int>(each.kind), each.number, each.key,
                        value(each.before), value(each.after));
  }
  return kind;
}

using SameChange = std::vector<const DiffRow*>;

// The Cells that differ only in their index, as the layers of a model do.
struct LikeParts {
  std::string title;
  size_t instances = 0;
  std::array<size_t, 3> counts = {};  // by fate
  std::vector<SameChange> changes = {};
  size_t shown = 0;

  size_t size() const { return counts[0] + counts[1] + counts[2]; }
};

// Returns whether the parts are Cells.
bool findParts(const StageDiff& diff, std::vector<DiffRow>& rows) {
  std::vector<std::optional<std::string>> cells;
  for (DiffRow& row : rows) {
    NodeStanding standing = diff.standingOf(row.fate, row.index);
    row.computes = standing.computes;
    cells.push_back(std::move(standing.cell));
  }
  const bool hasCells = std::ranges::any_of(cells, [](const auto& cell) { return cell && !cell->empty(); });
  for (size_t at = 0; at < rows.size(); ++at) {
    const std::string cell = cells[at].value_or("(no one Cell)");
    const bool byScope = !hasCells || rows[at].node->kind == NodeKind::Parameter;
    rows[at].part = byScope ? scopeHeading(rows[at]) : (cell.empty() ? "(the top Cell)" : cell);
  }
  return hasCells;
}

size_t countInstances(const std::vector<const DiffRow*>& rows) {
  std::set<std::string_view> parts;
  for (const DiffRow* row : rows) parts.insert(row->part);
  return parts.size();
}

// The largest come first. Within each, what computes comes before calls and plumbing.
std::vector<LikeParts> foldedParts(const std::vector<DiffRow>& rows) {
  std::vector<LikeParts> all;
  for (const auto& [pattern, members] : groupedBy(rows, [](auto& row) { return starred(row.part, false); })) {
    const size_t instances = countInstances(members);
    LikeParts& parts = all.emplace_back(LikeParts{instances == 1 ? members[0]->part : pattern, instances});
    for (const auto& [kind, same] :
         groupedBy(members, [](const DiffRow* row) { return kindOfChange(*row); })) {
      SameChange& change = parts.changes.emplace_back();
      for (const DiffRow* const* row : same) change.push_back(*row);
      parts.counts[static_cast<size_t>(change[0]->fate)] += change.size();
    }
    std::ranges::stable_sort(parts.changes, std::greater(), [](auto& change) { return change[0]->computes; });
  }
  std::ranges::stable_sort(all, std::greater(), &LikeParts::size);
  return all;
}

Phrase titleOf(const LikeParts& parts) {
  return Phrase(parts.title, TokenKind::Namespace)
      .addApart(dimmed(parts.instances > 1 ? fmt::format("{} of them", parts.instances) : ""));
}

void writeCountsByPart(std::span<const LikeParts> all, std::string_view noun, size_t room, Page& page) {
  Table table;
  table.row({}, {dimmed("added").alignRight(), dimmed("removed").alignRight(), dimmed("changed").alignRight(),
                 dimmed(noun)});
  LikeParts rest = {fmt::format("… {} more", all.size() - std::min(all.size(), room))};
  const auto add = [&](const LikeParts& parts, const Place& target) {
    std::vector<Phrase> cells;
    for (const Fate fate : {Fate::Added, Fate::Removed, Fate::Changed}) {
      const size_t count = parts.counts[static_cast<size_t>(fate)];
      cells.push_back(count == 0 ? Phrase() : marked(fate, std::to_string(count)).alignRight());
    }
    cells.push_back(titleOf(parts));
    table.row(target, std::move(cells));
  };
  for (size_t at = 0; at < all.size(); ++at) {
    if (at < room) add(all[at], *all[at].changes[0][0]->node);
    for (size_t fate = 0; at >= room && fate < rest.counts.size(); ++fate)
      rest.counts[fate] += all[at].counts[fate];
  }
  if (rest.size() > 0) add(rest, {});
  page.line();
  table.writeTo(page);
}

// Gives each part one change in turn, while there is room. Returns the number of changes shown.
size_t shareOut(std::vector<LikeParts>& all, size_t room) {
  constexpr size_t kHeadingLines = 2;
  size_t shown = 0;
  for (size_t before = SIZE_MAX; before != shown;) {
    before = shown;
    for (LikeParts& parts : all) {
      const size_t lines = parts.shown == 0 ? 1 + kHeadingLines : 1;
      if (parts.shown == parts.changes.size() || lines > room) continue;
      room -= lines;
      ++parts.shown;
      ++shown;
    }
  }
  return shown;
}

void writeChanges(const LikeParts& parts, Page& page) {
  const size_t hidden = parts.changes.size() - parts.shown;
  page.paragraph()
      .add(titleOf(parts))
      .addApart(dimmed(hidden > 0 ? "… " + counted(hidden, "more change") : ""));
  for (const SameChange& change : std::span(parts.changes).first(parts.shown)) {
    Phrase times(change.size() > 1 ? fmt::format("×{}", change.size()) : "", TokenKind::Number);
    if (const size_t instances = countInstances(change); instances < parts.instances)
      times.addWord(
          warning(instances == 1 ? "only in " + change[0]->part : fmt::format("in {} of them", instances)));
    writeDiffRow(*change[0], times, page);
  }
}

}  // namespace

Phrase marked(Fate fate, std::string_view text) {
  if (fate == Fate::Changed) return {fmt::format("~{}", text), TokenKind::Changed};
  if (fate == Fate::Added) return {fmt::format("+{}", text), TokenKind::Added};
  return {fmt::format("-{}", text), TokenKind::Removed};
}

void writeDiffRows(const StageDiff& diff, size_t room, Page& page) {
  constexpr size_t kFewRows = 20;
  constexpr size_t kWorthFolding = 4;  // rows for each change
  std::vector<DiffRow> rows = diffRows(diff);
  const auto byScope = groupedBy(rows, scopeHeading);
  const auto writeAll = [&] {
    for (const auto& [title, members] : byScope) {
      page.paragraph().add(title, TokenKind::Namespace);
      for (const DiffRow* row : members) writeDiffRow(*row, {}, page);
    }
  };
  if (page.unfolds || rows.size() <= kFewRows) return writeAll();
  const bool hasCells = findParts(diff, rows);
  std::vector<LikeParts> all = foldedParts(rows);
  size_t changes = 0;
  for (const LikeParts& parts : all) changes += parts.changes.size();
  if (rows.size() + 2 * byScope.size() <= room && changes * kWorthFolding > rows.size()) return writeAll();

  const size_t start = page.lines().size();
  if (all.size() > 1) writeCountsByPart(all, hasCells ? "Cell" : "in", room / 6, page);
  // A part that gets only a line or two says too little, so the small ones stay in the table.
  all.resize(std::min(all.size(), changes + 2 * all.size() <= room * 3 / 4 ? all.size() : room / 8));
  const size_t shown = shareOut(all, room - std::min(room, page.lines().size() - start + 2));
  for (const LikeParts& parts : all) {
    if (parts.shown > 0) writeChanges(parts, page);
  }
  const size_t omitted = diff.added.omitted + diff.removed.omitted + diff.changed.omitted;
  page.paragraph().add(dimmed(
      fmt::format("{}{} are folded into {}{}. --unfold lists every node.", omitted > 0 ? "The first " : "",
                  counted(rows.size(), "node"), counted(changes, "change"),
                  shown < changes ? fmt::format(", of which {} are shown", shown) : "")));
}

}  // namespace irnav
