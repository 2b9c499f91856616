#include <fmt/format.h>
#include <fmt/ranges.h>

#include "queries/elsewhere.h"
#include "queries/history.h"
#include "support/paths.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/words.h"

namespace irnav {
namespace {

constexpr size_t kMatchDetails = 6;

TokenKind relationColour(Relation relation) {
  if (relation == Relation::Same) return TokenKind::Plain;
  if (relation == Relation::New) return TokenKind::Added;
  if (relation == Relation::Gone) return TokenKind::Removed;
  return relation == Relation::Candidate ? TokenKind::Warning : TokenKind::Changed;
}

void writeDetails(const MatchInfo& node, size_t indent, Page& page) {
  const std::vector<std::string> details = detailsOf(node.match);
  for (size_t at = 0; at < std::min(details.size(), kMatchDetails); ++at)
    page.line(node).padTo(indent).add(details[at]);
  if (details.size() > kMatchDetails)
    page.line(node).padTo(indent).add(dimmed(fmt::format("and {} more", details.size() - kMatchDetails)));
}

template <typename Relative>
void writeRelatives(const std::vector<Relative>& nodes, std::string_view label, size_t indent, Page& page) {
  // Of very many, a few say as much.
  const size_t most = nodes.size() > 12 ? 3 : nodes.size();
  for (const Relative& node : std::span(nodes).first(most)) {
    Phrase& line = page.line(node).padTo(indent).add(dimmed(label));
    line.addWord(spellTypedNode(node)).addApart(page.spell(node));
    if constexpr (std::is_same_v<Relative, GradientNode>)
      line.add(warning(node.candidate ? "  (not sure)" : ""));
  }
  if (nodes.size() > most)
    page.line().padTo(indent).add(dimmed(fmt::format("and {} more", nodes.size() - most)));
}

}  // namespace

void writeText(const Listing<MatchInfo>& matches, Page& page) {
  for (const MatchInfo& node : matches) {
    const Match& match = node.match;
    const TokenKind colour = relationColour(match.relation);
    Phrase& line = page.line(node).add(page.spell(node)).add(": ").add(spellTypedNode(node));
    line.add("  ").add(nameOf(match.relation), colour);
    if (!match.what.empty()) line.add(fmt::format(": {}", fmt::join(namesOf(match.what), ", ")), colour);
    line.add(dimmed(fmt::format("  ({})", evidenceFor(match))));
    if (matches.size() == 1) writeDetails(node, 4, page);
  }
}

void writeText(const Listing<Counterpart>& matches, Page& page) {
  for (const Counterpart& node : matches) {
    Phrase& line = page.line(node).add(heading(node.where)).addApart(spellTypedNode(node));
    line.add("  ").add(nameOf(node.match.relation), relationColour(node.match.relation));
    line.addApart(page.spell(node));
    writeDetails(node, 4, page);
  }
}

void writeText(const std::vector<HistoryRow>& rows, Page& page) {
  constexpr size_t kIndent = 10;
  if (rows.empty()) return;
  if (const auto& source = rows[0].source) {
    page.line(rows[0])
        .add(heading("source"))
        .padTo(kIndent)
        .add(spellSource(source))
        .addApart({rows[0].cell.value_or(""), TokenKind::Namespace})
        .addApart(plain(shortened(source->text, 80)));
  }
  for (const HistoryRow& row : rows) {
    const Relation relation = row.match.relation;
    Phrase& line =
        page.line(row).add(relation == Relation::Same ? "last" : nameOf(relation), relationColour(relation));
    line.padTo(kIndent).add(page.spell(row)).add(": ").add(spellTypedNode(row));
    // The name of a log does not say which pass this is.
    if (relation != Relation::Gone && !contains(fileName(row.path), row.stage.name))
      line.addApart({row.stage.name, TokenKind::Namespace});
    if (relation != Relation::Same && relation != Relation::New && relation != Relation::Changed)
      line.add(dimmed(fmt::format("  ({})", evidenceFor(row.match))));
    writeDetails(row, kIndent + 2, page);
    writeRelatives(row.others, "also", kIndent + 2, page);
  }
  writeRelatives(rows.back().forward, "gradient of", kIndent + 2, page);
  writeRelatives(rows.back().gradients, "gradient", kIndent + 2, page);
}

}  // namespace irnav
