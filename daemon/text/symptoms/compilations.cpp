#include "queries/symptoms/compilations.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/symptoms/phrases.h"
#include "text/table.h"

namespace irnav {
namespace {

constexpr size_t kLongestValue = 40;
constexpr size_t kMostInputs = 4;

// Two long constants are shown from shortly before where they part.
std::string valueFrom(std::string_view value, size_t start) {
  value.remove_prefix(std::min(start, value.size()));
  while (!value.empty() && utf8Length(value) == 0) value.remove_prefix(1);
  return (start > 0 ? "…" : "") + shortened(value, kLongestValue);
}

Phrase spellInput(const CompiledInput& input, bool withElement = true, size_t start = 0) {
  if (!input.value.empty()) return {valueFrom(input.value, start), TokenKind::Constant};
  return Phrase(withElement ? shortened(input.element, 100) : "", TokenKind::Type)
      .addWord({input.shape, TokenKind::Number});
}

Phrase spellDifference(const InputDifference& change) {
  constexpr size_t kContext = 12;
  const CompiledInput from = change.from.value_or(CompiledInput());
  const CompiledInput to = change.to.value_or(CompiledInput());
  const size_t common = std::ranges::mismatch(from.value, to.value).in1 - from.value.begin();
  const size_t start = common > kLongestValue - kContext ? common - kContext : 0;
  const bool withElement = from.element != to.element;
  return Phrase(shortened(change.to ? to.name : from.name, 40), TokenKind::Parameter)
      .addWord(change.from ? spellInput(from, withElement, start) : dimmed("not given"))
      .add(" → ")
      .add(change.to ? spellInput(to, withElement, start) : dimmed("not given"));
}

template <typename Item, typename Spell>
Phrase spellFirstFew(const std::vector<Item>& items, const Spell& spell) {
  Phrase phrase;
  const size_t shown = std::min(items.size(), kMostInputs);
  for (const Item& item : std::span(items).first(shown))
    phrase.add(phrase.empty() ? "" : ", ").add(spell(item));
  return phrase.addWord(spellMore(items.size() - shown));
}

Phrase spellCause(const CompilationRow& row) {
  using enum CompilationRow::Cause;
  const uint32_t other = row.comparedWith.value_or(0);
  switch (row.cause) {
    case First:
      return dimmed("first call").addApart(spellFirstFew(row.inputs, [](const CompiledInput& input) {
        return Phrase(shortened(input.name, 40), TokenKind::Parameter)
            .addWord(spellInput(input, input.shape.empty()));
      }));
    case Arguments:
      return spellFirstFew(row.changes, spellDifference)
          .addApart(dimmed(other + 1 == row.compilation ? "" : fmt::format("since #{}", other)));
    case Weights:
      return plain(fmt::format("the arguments of #{}, but other weights", other));
    case Graph:
      return plain(fmt::format("the arguments of #{}, but another graph", other));
    case Nothing:
      return plain(fmt::format("the arguments of #{}, so a new object or a changed setting", other));
    case Untyped:
      break;
  }
  return warning("no stage has its types: it failed, or they were not saved");
}

void writeRemedies(const std::vector<CompilationRow>& rows, Page& page) {
  bool shapes = false;
  bool constants = false;
  bool objects = false;
  for (const CompilationRow& row : rows) {
    objects = objects || row.cause == CompilationRow::Cause::Nothing;
    for (const auto& [from, to] : row.changes) {
      constants = constants || (from && to && !from->value.empty() && !to->value.empty());
      shapes =
          shapes || (from && to && !from->shape.empty() && !to->shape.empty() && from->shape != to->shape);
    }
  }
  if (shapes || constants || objects) page.line();
  if (shapes)
    page.line().add(dimmed("Each shape compiles once. Pad to a few sizes, or declare the axis dynamic."));
  if (constants)
    page.line().add(dimmed("A Python value is compiled in. Pass a Tensor, or mindspore.mutable(value)."));
  if (objects)
    page.line().add(dimmed("Each Cell or jit function compiles for itself. Make it once, outside the loop."));
}

// The entry of a Cell is named after its module and class, as in __main___Net_construct.
std::string shortFunction(std::string_view name) {
  constexpr size_t kLongestName = 28;
  while (name.size() > kLongestName && contains(name, "_")) name.remove_prefix(name.find('_') + 1);
  return shortened(name, kLongestName);
}

}  // namespace

std::string causeOf(const CompilationRow& row) {
  return row.cause == CompilationRow::Cause::First ? "first call" : spellCause(row).text();
}

void writeText(const std::vector<CompilationRow>& rows, Page& page) {
  if (rows.empty()) return;
  const auto repeats = static_cast<size_t>(
      std::ranges::count_if(rows, [](const CompilationRow& row) { return row.comparedWith.has_value(); }));
  page.line().add(heading(counted(rows.size(), "compilation")));
  if (rows.size() > 1)
    page.lastLine().add(repeats == 0 ? ", each of another function"
                                     : fmt::format(", {} of a function that was compiled before", repeats));
  Table table;
  for (const CompilationRow& row : rows) {
    table.row(row, {dimmed(fmt::format("#{}", row.compilation)).alignRight(),
                    {shortFunction(row.function), TokenKind::Function},
                    dimmed(counted(row.nodes, "node")).alignRight(),
                    spellCause(row)});
  }
  table.writeTo(page, 2);
  writeRemedies(rows, page);
}

}  // namespace irnav
