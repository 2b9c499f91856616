#include "queries/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "queries/common/ranks.h"
#include "support/paths.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/failed_pass.h"
#include "text/groups.h"
#include "text/rank_folding.h"

namespace irnav {
namespace {

// Views have no heading, and are not listed.
std::string trackHeading(const StageRow& row, std::string_view rank) {
  if (row.view) return {};
  const char* separator = contains(rank, " ") ? ": " : ", ";
  return fmt::format("{}{}compilation {}, {}{}", rank, rank.empty() ? "" : separator, row.compilation,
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
  if (sharesFile || !contains(fileName(row.path), row.name)) line.add("  " + row.name, usual);
  if (const std::string failure = row.mishap ? summaryOf(*row.mishap) : ""; !failure.empty())
    page.line({row.path, std::max(row.mishap->line, 1U)}).add("    " + failure, TokenKind::Error);
}

Hash countsHashOf(const StageRow& row) {
  return mix(mix(hashOf(trackHeading(row, "")), hashOf(row.name), row.nodes.value_or(0)),
             row.added.value_or(0), row.removed.value_or(0), row.modified.value_or(0));
}

Hash rowHashOf(const StageRow& row) { return mix(countsHashOf(row), row.likeness); }

bool canBeLeftOut(const StageRow& row) { return row.changed == false && !row.mishap; }

class StagesText {
 public:
  explicit StagesText(Page& page) : page_(page) {}

  void write(const std::vector<AlikeRanks<StageRow>>& all) {
    size_t rows = 0;
    for (const auto& alike : all) rows += alike.rows.size();
    skipsIdle_ = rows > page_.room;
    for (size_t at = 0; at < all.size(); ++at) {
      const bool isFull =
          page_.lines().size() > page_.room / 2 && all.size() - at > 1 && all.size() > kFewRanks;
      if (isFull) return writeRest(std::span(all).subspan(at));
      const auto resembles = [&](const auto& other) { return writeExceptions(all[at], other); };
      const bool isShort = !page_.unfolds && all[at].ranks[0] != all[0].ranks[0] &&
                           std::ranges::any_of(std::span(all).first(std::min(at, kFewRanks)), resembles);
      if (!isShort) writeTracks(all[at]);
      isFolded_ = isFolded_ || isShort || all[at].ranks.size() > 1;
    }
    if (isFolded_)
      page_.paragraph().add(
          dimmed("Ranks that differ only in groups, peers and slices are shown once; --unfold lists each."));
    if (idle_ > 0)
      page_.paragraph().add(
          dimmed(counted(idle_, "stage") + " without a change left out; --unfold lists them."));
  }

 private:
  static constexpr size_t kFewRanks = 8;

  static std::string nameOf(const AlikeRanks<StageRow>& alike) {
    return alike.ranks.size() == 1 ? alike.ranks[0] : spellRankFolders(alike.ranks);
  }

  void writeTracks(const AlikeRanks<StageRow>& alike) {
    const std::string name = nameOf(alike);
    const std::vector<StageRow> rows(alike.rows.begin(), alike.rows.end());
    for (const auto& [title, members] : groupedBy(rows, [&](auto& row) { return trackHeading(row, name); })) {
      if (title.empty()) continue;
      const bool isFirst = page_.lines().empty();
      (isFirst ? page_.line() : page_.paragraph()).add(heading(title));
      if (isFirst && members[0]->changed) page_.line().add(dimmed("   nodes   added removed changed  stage"));
      for (const StageRow* row : members) {
        if (skipsIdle_ && canBeLeftOut(*row) && row != members.back()) {
          ++idle_;
        } else {
          writeStage(*row, page_);
        }
      }
    }
    whole_.insert(alike.ranks[0]);
  }

  // Shows only how these ranks differ from others that are listed in full, if that is little.
  bool writeExceptions(const AlikeRanks<StageRow>& alike, const AlikeRanks<StageRow>& model) {
    if (!whole_.contains(model.ranks[0]) || !rankOfFolder(alike.ranks[0]) ||
        jobOf(alike.ranks[0]) != jobOf(model.ranks[0]))
      return false;
    std::set<Hash> modelRows;
    std::set<Hash> modelCounts;
    for (const StageRow& row : model.rows) {
      modelRows.insert(rowHashOf(row));
      modelCounts.insert(countsHashOf(row));
    }
    std::set<std::string> own;
    std::vector<const StageRow*> others;
    const auto keyOf = [](const StageRow& row) { return trackHeading(row, "") + row.name; };
    for (const StageRow& row : alike.rows) {
      own.insert(keyOf(row));
      if (!row.view && !modelRows.contains(rowHashOf(row))) others.push_back(&row);
    }
    if (others.size() * 3 > alike.rows.size() && others.size() > 1) return false;
    std::vector<std::string> lacking;
    for (const StageRow& row : model.rows) {
      if (!row.view && !own.contains(keyOf(row))) lacking.push_back(row.name);
    }
    page_.paragraph().add(heading(nameOf(alike))).add(fmt::format(", as {} except for", model.ranks[0]));
    for (const StageRow* row : others) {
      // Only a track's last change has a likeness, so it says nothing if the tracks end in different stages.
      const bool hasSameCounts = modelCounts.contains(countsHashOf(*row));
      if (hasSameCounts && (!lacking.empty() || row->likeness == 0)) continue;
      writeStage(*row, page_);
      if (hasSameCounts) page_.lastLine().addApart(warning("other operators, types or settings"));
    }
    if (!lacking.empty()) {
      page_.line(alike.rows.back())
          .add(warning(fmt::format("  {} missing or without a change: ", counted(lacking.size(), "stage"))))
          .add(dimmed(shortened(join(lacking, ", "), 70)));
    }
    return true;
  }

  void writeRest(std::span<const AlikeRanks<StageRow>> rest) {
    std::vector<std::string> ranks;
    for (const auto& alike : rest) ranks.insert(ranks.end(), alike.ranks.begin(), alike.ranks.end());
    page_.paragraph().add(dimmed(fmt::format("… and {}, of {} more kinds; --unfold lists each.",
                                             spellRankFolders(ranks), rest.size())));
  }

  Page& page_;
  std::set<std::string> whole_;  // the ranks that are listed in full
  bool skipsIdle_ = false;
  bool isFolded_ = false;
  size_t idle_ = 0;
};

}  // namespace

void writeText(const std::vector<StageRow>& rows, Page& page) {
  const auto rankOf = [](const StageRow& row) -> const std::string& { return row.rank; };
  StagesText(page).write(foldRanks(std::span(rows), page, rankOf, rowHashOf));
}

}  // namespace irnav
