#include "queries/scopes.h"

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

Phrase spellWeights(const std::vector<NodeInfo>& weights) {
  const size_t named = std::min<size_t>(weights.size(), 3);
  Phrase phrase;
  for (const NodeInfo& weight : std::span(weights).first(named)) {
    Phrase name(shortened(weight.label.empty() ? weight.name : weight.label, 48), TokenKind::Parameter);
    phrase.addApart(name.addWord(spellShape(weight.type.shape)));
  }
  return phrase.addApart(spellMore(weights.size() - named));
}

}  // namespace

void writeText(const Listing<ScopeRow>& rows, Page& page) {
  if (rows.empty()) return;
  Table table;
  table.row({}, {heading("nodes").alignRight(), heading("scope"), heading("weights")});
  std::vector<size_t> depths(rows.size());
  std::ranges::transform(rows, depths.begin(), &ScopeRow::depth);
  const std::vector<std::string> rails = treeRails(depths);
  for (size_t at = 0; at < rows.size(); ++at) {
    const ScopeRow& row = rows[at];
    table.row(row,
              {spellCount(row.nodes), dimmed(rails[at]).add(shortened(row.text, 60), TokenKind::Namespace),
               spellWeights(row.weights)});
  }
  table.writeTo(page);
}

}  // namespace irnav
