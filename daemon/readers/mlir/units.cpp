#include "readers/mlir/units.h"

#include "readers/mlir/conventions.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

constexpr size_t kLongestUnitHead = 4096;
constexpr uint32_t kLinesSketched = 48;

std::string_view operatorOnLine(std::string_view text) {
  if (const size_t equals = text.starts_with('%') ? text.find("= ") : 0; equals > 0 && equals < text.size())
    text.remove_prefix(equals + 2);
  consume(text, "\"");
  return text.substr(0, wordLength(text));
}

// Symbols are what a lowering changes least, so they weigh more than operators.
void addToSketch(std::string_view text, Unit& unit) {
  const auto add = [&](Hash hash) { unit.sketch.set(hash % unit.sketch.size()); };
  add(hashOf(mnemonicOf(operatorOnLine(text))));
  const size_t at = text.find('@');
  if (at == std::string_view::npos) return;
  const Hash symbol = hashOf(text.substr(at + 1, wordLength(text.substr(at + 1))));
  for (const Hash salt : {0, 1, 2}) add(mix(symbol, salt));
}

}  // namespace

Unit unitStartingAt(std::string_view line) {
  line = line.substr(0, kLongestUnitHead);
  // A signature can be long, and says nothing that is needed here.
  if (!line.starts_with('"') && !contains(line, "@\"")) line = line.substr(0, line.find('(', line.find('@')));
  const Statement statement = Statement::ofText(line, 1);
  const size_t op = statement.operatorIndex();
  Unit unit = {unquoted(statement.text(op)), {}};
  if (unit.op == "module") unit.op = "builtin.module";
  const bool generic = statement.is(op, Lexeme::Kind::String);
  if (const auto symbol = generic ? symbolAttribute(statement, op) : leadingSymbol(statement, op))
    unit.symbol = symbolName(statement.text(*symbol));
  return unit;
}

void UnitFinder::read(std::string_view line, std::vector<Unit>& units) {
  // Most lines lie deep in a function.
  if (!open_.empty() && open_.back().linesSketched == kLinesSketched && line.size() > open_.back().indent &&
      line[open_.back().indent] == ' ') {
    return;
  }
  const std::string_view text = trim(line);
  if (text.empty() || text.starts_with('^')) return;
  const auto indent = static_cast<size_t>(text.data() - line.data());
  if (!open_.empty() && indent <= open_.back().indent && text.starts_with('}')) return close(text, units);
  if (!open_.empty() && open_.back().isFunction) {
    if (open_.back().linesSketched == kLinesSketched) return;
    ++open_.back().linesSketched;
    return addToSketch(text, units[open_.back().unit]);
  }
  const OperatorKind kind = kindOf(operatorOnLine(text));
  const bool opensRegion = text.ends_with('{') || contains(text, "{ //");
  const bool isGraph = kind == OperatorKind::Function || kind == OperatorKind::Module;
  if (!units.empty() &&
      (open_.empty() || !isLetter(text[text.starts_with("\"") && text.size() > 1 ? 1 : 0]) ||
       (!opensRegion && kind != OperatorKind::Function))) {
    return;
  }
  Unit unit = unitStartingAt(text);
  if (!units.empty() && !isGraph && unit.symbol.empty()) return;
  if (!open_.empty()) unit.parent = open_.back().unit;
  if (opensRegion)
    open_.push_back({static_cast<uint32_t>(units.size()), indent, kind == OperatorKind::Function});
  units.push_back(std::move(unit));
}

void UnitFinder::close(std::string_view text, std::vector<Unit>& units) {
  if (text.ends_with('{')) return;
  Unit& unit = units[open_.back().unit];
  open_.pop_back();
  // Without properties, the generic form prints a symbol's name after its regions.
  if (!text.starts_with("})") || !unit.symbol.empty()) return;
  const Statement tail = Statement::ofText(text.substr(0, kLongestUnitHead), 1);
  if (const auto symbol = symbolAttribute(tail, 0)) unit.symbol = symbolName(tail.text(*symbol));
}

}  // namespace irnav::mlir
