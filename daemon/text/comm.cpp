#include "queries/comm.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"
#include "text/words.h"

namespace irnav {
namespace {

constexpr size_t kLongestGroup = 60;

void addNeighbour(Table& table, std::string_view word, const ShardedNode& node, size_t omitted = 0) {
  Phrase line = dimmed(word).add(spellNode(node)).addApart({node.strategy, TokenKind::Number});
  line.addWord(warning(node.isDefault ? "by default" : ""));
  line.addApart(node.source && node.source->user ? spellSource(node.source) : Phrase());
  table.remark(1, line.addApart(dimmed(fmt::format("line {}", node.line))).addApart(spellMore(omitted)),
               node);
}

void addNeighbours(Table& table, std::string_view word, const Listing<ShardedNode>& nodes) {
  for (const ShardedNode& node : nodes)
    addNeighbour(table, word, node, &node == &nodes.back() ? nodes.omitted : 0);
}

// Only what says why the collective is there.
void addReasons(Table& table, const CollectiveInfo& row) {
  if (row.from) addNeighbour(table, "  from ", *row.from);
  if (row.to) addNeighbour(table, "  to   ", *row.to);
  const bool forWeight = row.purpose == Purpose::Gradient || row.purpose == Purpose::Optimiser;
  if (row.from || row.to || forWeight || (row.backward && row.purpose != Purpose::User)) return;
  addNeighbours(table, "  from ", row.producers);
  if (row.purpose != Purpose::Forward) addNeighbours(table, "  to   ", row.consumers);
}

Phrase sizeOnRank(const CollectiveInfo& row) {
  const SentTensor tensor = row.tensor.value_or(SentTensor());
  TypeDetails type = tensor.type;
  if (tensor.ofProducer && type.inferredShape) type.shape.reset();
  return spellType(type).add(warning(tensor.ofProducer && !type.inferredShape ? " *" : ""));
}

Phrase bytesOnRank(const CollectiveInfo& row) {
  const auto bytes = row.bytes || !row.tensor ? row.bytes : row.tensor->bytes;
  return plain(bytes ? humanBytes(*bytes) : "")
      .addWord(plain(row.runs > 1 ? fmt::format("× {}", row.runs) : ""))
      .alignRight();
}

Phrase partnersOf(const CollectiveInfo& row) {
  if (!row.peer.empty()) return plain(row.peer);
  if (const auto members = parseShape(row.ranks)) return spellRanks(*members);
  return {shortened(row.group, kLongestGroup), TokenKind::String};
}

void writeCollectives(std::span<const CollectiveInfo> rows, Page& page) {
  Table table;
  bool borrowed = false;
  for (const CollectiveInfo& row : rows) {
    borrowed = borrowed || (row.tensor && row.tensor->ofProducer && !row.tensor->type.inferredShape);
    const bool isTwin = row.backward && row.purpose != Purpose::Gradient;
    const Phrase owner = row.weightName.empty() || row.purpose == Purpose::Forward
                             ? Phrase(shortened(row.cell.value_or(""), kLongestGroup), TokenKind::Namespace)
                             : Phrase(shortened(row.weightName, kLongestGroup), TokenKind::Parameter);
    table.row(row,
              {spellLine(row), spellNode(row),
               Phrase(nameOf(row.purpose), TokenKind::Keyword).addWord(dimmed(isTwin ? "∇" : "")),
               sizeOnRank(row), bytesOnRank(row), partnersOf(row), spellSource(row.source).addApart(owner)});
    addReasons(table, row);
  }
  table.writeTo(page);
  if (borrowed)
    page.paragraph().add(dimmed(
        "* Untyped in this stage: the size is its producer's, which may still be that of the whole tensor."));
}

void writeTotals(const std::vector<CommTotal>& totals, Page& page) {
  if (totals.empty()) return;
  page.paragraph().add(heading("What this rank puts in, by purpose and group"));
  Table table;
  for (const CommTotal& total : totals) {
    const Phrase group = total.everyRank ? plain("all ranks")
                         : total.members.empty()
                             ? Phrase(shortened(total.group, kLongestGroup), TokenKind::String)
                             : spellRanks(total.members);
    table.row({}, {{nameOf(total.purpose), TokenKind::Keyword},
                   group,
                   plain(counted(total.runs, "call")).alignRight(),
                   plain(humanBytes(total.bytes)).alignRight(),
                   warning(total.unsized > 0 ? fmt::format("and {} of unknown size", total.unsized) : "")});
  }
  table.writeTo(page, 2);
}

}  // namespace

void writeText(const CommReport& report, const CommArguments& arguments, Page& page) {
  constexpr size_t kScreenfuls = 200;
  if (report.empty()) return;
  for (const CommSection& section : report.sections) {
    if (!section.ranks.empty()) {
      (page.lines().empty() ? page.line(section.stage) : page.paragraph(section.stage))
          .add(heading(spellRanks(section.ranks).text()))
          .add(dimmed(section.ranks.size() > 1 ? ", alike; this is " : ": "))
          .add(page.spell({section.stage.path}));
    }
    const size_t shown = arguments.limit > 0 ? section.count : std::min(section.count, kScreenfuls);
    writeCollectives(report.slice(section.first, shown), page);
    if (shown < section.count) {
      page.line().add(
          dimmed(fmt::format("… the first {} of {} collectives; --limit shows more", shown, section.count)));
    }
    writeTotals(section.totals, page);
  }
}

}  // namespace irnav
