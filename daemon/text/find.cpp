#include "queries/find.h"

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {

void writeText(const FoundNodes& nodes, Page& page) {
  Table table;
  bool doubtful = false;
  for (const FoundNode& node : nodes) {
    // Where the Cell is known, the printed scope may be another's.
    const std::string cell = node.cell.value_or(node.scope.substr(node.scope.rfind('/') + 1));
    Phrase remarks(shortened(cell, 60), TokenKind::Namespace);
    remarks.addApart(spellSource(node.source)).addApart(dimmed(node.backward ? "backward" : ""));
    remarks.addApart({shortened(join(node.chain, " → "), 120), TokenKind::Changed});
    doubtful = doubtful || (node.source && node.source->shared);
    Phrase values;
    for (const Attribute& attribute : node.attributes) values.addApart(spellAttribute(attribute, 60));
    const Phrase place(page.spell(node).text() + ":", TokenKind::Path);
    table.row(node, {place, spellNode(node), spellType(node.type), spellChange(node), values, remarks});
  }
  table.writeTo(page);
  if (doubtful)
    page.line().add(dimmed("? This code is used in several places; the line may be another use's."));
}

}  // namespace irnav
