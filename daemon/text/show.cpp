#include "queries/show.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/narrow.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

constexpr size_t kWidestStatement = 60;
constexpr size_t kAnyWidth = SIZE_MAX / 2;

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
  for (size_t at = 0; at < std::min(row.operands.size(), kOperandsShown); ++at) {
    const ShownOperand& operand = row.operands[at];
    text.add(at == 0 ? "" : ", ");
    text.add(operand.kind == NodeKind::Constant ? operand.bareConstant : operand.text,
             colourOf(operand.kind));
  }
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

// Which columns a window has room for. The shape comes first, then the source line, the scope, and the quote.
class CompactLayout {
 public:
  CompactLayout(const Listing<ShownRow>& rows, size_t width) : width_(width) {
    size_t statement = 0;
    size_t type = 0;
    size_t source = 0;
    size_t scope = 0;
    for (const ShownRow& row : rows) digits_ = std::max(digits_, std::to_string(row.line).size());
    for (const ShownRow& row : std::span(rows).first(width == kAnyWidth ? 0 : rows.size())) {
      statement = std::max(statement, std::min(wholeStatement(row).width(), kWidestStatement));
      type = std::max(type, std::min(typeOf(row).width(), kWidestType));
      source = std::max(source, std::min(spellSource(row.source).width(), kWidestSource));
      scope = std::max(scope, std::min(rowScope(row).width(), kWidestScope));
    }
    size_t room = without(width_, margin() + cell(type));
    const auto claim = [&](size_t column, size_t leastStatement) {
      const bool fits = room >= cell(column) + std::min(statement, leastStatement);
      if (fits) room -= cell(column);
      return fits;
    };
    showsSource_ = claim(source, 28);
    showsScope_ = claim(scope, 44);
    statementWidth_ = std::min(room, kWidestStatement);
    quoteWidth_ = std::min<size_t>(without(room, statement + 2), 100);
  }

  size_t margin() const { return digits_ + 2; }
  Table table() const {
    return Table({margin() + statementWidth_, kWidestType, kWidestScope, kWidestSource});
  }

  std::vector<Phrase> cells(const ShownRow& row, std::string_view quote) const {
    const Phrase type = typeOf(row);
    const Phrase scope = showsScope_ ? rowScope(row) : Phrase();
    const Phrase source = showsSource_ ? spellSource(row.source) : Phrase();
    Phrase statement = wholeStatement(row);
    const size_t others = margin() + cell(type.width()) + cell(scope.width()) + cell(source.width());
    statement.cutTo(std::max(without(width_, others), kNarrowestStatement));
    Phrase quoted = dimmed(quoteWidth_ >= kNarrowestStatement ? quote : "");
    quoted.cutTo(quoteWidth_);
    return {gutter(row, digits_).add(statement), type, scope, source, quoted};
  }

 private:
  static constexpr size_t kNarrowestStatement = 13;
  static constexpr size_t kWidestType = 32;
  static constexpr size_t kWidestScope = 40;
  static constexpr size_t kWidestSource = 28;

  static size_t cell(size_t width) { return width == 0 ? 0 : width + 2; }
  static size_t without(size_t room, size_t taken) { return room - std::min(room, taken); }

  // Where the whole type has no room, the shape stands alone.
  Phrase typeOf(const ShownRow& row) const {
    const size_t room = std::max<size_t>(without(width_, margin() + kNarrowestStatement + 2), 1);
    Phrase type = rowType(row);
    if (type.width() > room && row.type.shape) type = spellShape(row.type.shape);
    type.cutTo(room);
    return type;
  }

  size_t width_;
  size_t digits_ = 0;
  size_t statementWidth_ = 0;
  size_t quoteWidth_ = 0;
  bool showsSource_ = true;
  bool showsScope_ = true;
};

}  // namespace

void writeText(const Listing<ShownRow>& rows, const ShowArguments& arguments, Page& page) {
  constexpr size_t kNarrowestView = 36;
  const size_t width = arguments.width == 0 ? kAnyWidth : std::max<size_t>(arguments.width, kNarrowestView);
  const CompactLayout layout(rows, width);
  Table table = layout.table();
  const auto remark = [&](const Phrase& text, const Place& target) {
    for (const Phrase& part : wrapped(text, width)) table.remark(0, part, target);
  };
  std::string_view lastQuote;
  for (const ShownRow& row : rows) {
    if (&row != rows.data() && (row.banner || (row.kind == NodeKind::Graph && row.depth == 0)))
      table.row({}, {});
    if (row.banner) remark(dimmed(row.banner->text), *row.banner);
    const bool quotes = row.source && !row.source->text.empty() && row.source->text != lastQuote;
    if (quotes) lastQuote = row.source->text;
    table.row(row, layout.cells(row, quotes ? lastQuote : ""));
    if (const std::string_view error = row.error ? trim(*row.error) : ""; !error.empty())
      remark(Phrase().padTo(layout.margin() + 4).add(error.substr(0, error.find('\n')), TokenKind::Error),
             row);
  }
  const size_t first = page.lines().size();
  table.writeTo(page);
  for (size_t at = first; at < page.lines().size(); ++at)
    page.lineAt(at) = fittedRow(page.lines()[at], width);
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
