#include "queries/show.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

constexpr size_t kWidestStatement = 60;

Phrase bracketedLabel(const std::string& label) {
  return dimmed(label.empty() ? "" : "‹" + shortened(label, kWidestStatement) + "›");
}

Phrase wholeStatement(const ShownRow& row) {
  constexpr size_t kOperandsShown = 16;
  Phrase text = plain(std::string(size_t{2} * row.depth, ' '));
  if (row.kind == NodeKind::Graph) {
    const std::string& name = row.name.empty() ? row.op : row.name;
    return text.add(heading(name.empty() ? "region" : name)).add(bracketedLabel(row.label));
  }
  text.add(row.name, colourOf(row.kind)).add(bracketedLabel(row.label));
  if (row.op.empty()) return text;
  const bool isKeyword = row.called || row.name.empty();
  text.add(row.name.empty() ? "" : " = ").add(row.op, isKeyword ? TokenKind::Keyword : TokenKind::Function);
  if (const auto& called = row.called)
    text.add(" ").add(called->text, colourOf(called->kind)).add(bracketedLabel(called->label.value_or("")));
  text.add("(");
  for (size_t at = 0; at < std::min(row.operands.size(), kOperandsShown); ++at)
    text.add(at == 0 ? "" : ", ").add(row.operands[at].text, colourOf(row.operands[at].kind));
  if (row.operands.size() > kOperandsShown)
    text.add(dimmed(", ")).add(spellMore(row.operands.size() - kOperandsShown));
  return text.add(")");
}

Phrase rowType(const ShownRow& row) { return spellType(row.type).addWord({row.layout, TokenKind::Keyword}); }

Phrase rowScope(const ShownRow& row) {
  return {row.shortScope ? (row.backward ? "∇ " : "") + *row.shortScope : "", TokenKind::Namespace};
}

Phrase rowOrigin(const ShownRow& row) { return rowScope(row).addApart(spellSource(row.source)); }

Phrase gutter(const ShownRow& row, size_t digits) {
  const Phrase mark = row.error ? Phrase("✗", TokenKind::Error) : row.stackDepth ? warning("→") : plain(" ");
  return dimmed(fmt::format("{:>{}} ", row.line, digits)).add(mark);
}

}  // namespace

void writeText(const Listing<ShownRow>& rows, const ShowArguments& arguments, Page& page) {
  constexpr size_t kNarrowestStatement = 16;
  size_t digits = 0;
  size_t widestType = 0;
  for (const ShownRow& row : rows) {
    digits = std::max(digits, std::to_string(row.line).size());
    if (arguments.width > 0) widestType = std::max(widestType, rowType(row).width());
  }
  // To keep the types within `width`, statements get less padding first, and are cut only where they must be.
  const size_t margin = digits + 2;
  const auto roomBeside = [&](size_t typeWidth) {
    const size_t width = arguments.width == 0 || typeWidth == 0 ? SIZE_MAX : arguments.width;
    return std::max(width - std::min(width, margin + typeWidth + 2), kNarrowestStatement);
  };

  Table table({margin + std::min(kWidestStatement, roomBeside(widestType)), 32, 40, 28});
  std::string_view lastQuote;
  for (const ShownRow& row : rows) {
    if (&row != rows.data() && (row.banner || (row.kind == NodeKind::Graph && row.depth == 0)))
      table.row({}, {});
    if (row.banner) table.remark(0, dimmed(row.banner->text), *row.banner);
    const Phrase type = rowType(row);
    Phrase statement = wholeStatement(row);
    statement.cutTo(roomBeside(type.width()));
    const bool quotes = row.source && !row.source->text.empty() && row.source->text != lastQuote;
    if (quotes) lastQuote = row.source->text;
    table.row(row, {gutter(row, digits).add(statement), type, rowScope(row), spellSource(row.source),
                    dimmed(quotes ? shortened(lastQuote, 100) : "")});
    if (const std::string_view error = row.error ? trim(*row.error) : ""; !error.empty())
      table.remark(0, Phrase().padTo(margin + 4).add(error.substr(0, error.find('\n')), TokenKind::Error),
                   row);
  }
  table.writeTo(page);
}

std::string hintOf(const ShownRow& row) { return rowType(row).addApart(rowOrigin(row)).text(); }

std::vector<InlayHint> inlaysOf(const ShownRow& row) {
  std::vector<InlayHint> hints;
  if (!row.inlays) return hints;
  if (row.inlays->typeColumn) hints.push_back({rowType(row).text(), row.inlays->typeColumn});
  hints.push_back({rowOrigin(row).text()});
  std::erase_if(hints, [](const InlayHint& hint) { return hint.text.empty(); });
  return hints;
}

}  // namespace irnav
