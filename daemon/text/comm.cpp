#include "queries/comm.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

void addNeighbours(Table& table, std::string_view word, const Listing<ShardedNode>& nodes) {
  for (const ShardedNode& node : nodes) {
    const Phrase more = spellMore(&node == &nodes.back() ? nodes.omitted : 0);
    const Phrase split =
        node.strategy.empty() ? Phrase() : dimmed("strategy ").add(node.strategy, TokenKind::Number);
    table.row(node, {{},
                     dimmed(word).add(spellNode(node)),
                     split,
                     dimmed(fmt::format("line {}", node.line)).addApart(more)});
  }
}

}  // namespace

void writeText(const Listing<Collective>& rows, Page& page) {
  Table table;
  bool borrowed = false;
  for (const Collective& row : rows) {
    const SentTensor tensor = row.tensor.value_or(SentTensor());
    Phrase size = spellType(tensor.type);
    if (tensor.bytes) size.add("  ").add(humanBytes(*tensor.bytes));
    if (tensor.ofProducer) size.add(warning(" *"));
    borrowed = borrowed || tensor.ofProducer;
    Phrase group = plain(row.peer);
    if (!row.ranks.empty()) group.addApart(dimmed("ranks ").add(shortened(row.ranks, 60), TokenKind::Number));
    if (!row.group.empty()) group.addApart(dimmed("group ").add(shortened(row.group, 60), TokenKind::String));
    table.row(row,
              {spellLine(row), spellNode(row), size, group.addApart(dimmed(row.backward ? "backward" : ""))});
    addNeighbours(table, "  from ", row.producers);
    addNeighbours(table, "  to   ", row.consumers);
  }
  table.writeTo(page);
  if (borrowed)
    page.paragraph().add(dimmed(
        "* Untyped in this stage: the size is its producer's, which may still be that of the whole tensor."));
}

}  // namespace irnav
