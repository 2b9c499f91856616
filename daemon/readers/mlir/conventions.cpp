#include "readers/mlir/conventions.h"

#include "support/text.h"

namespace irnav::mlir {

using Kind = Lexeme::Kind;

std::string_view mnemonicOf(std::string_view op) { return op.substr(op.rfind('.') + 1); }

OperatorKind kindOf(std::string_view op) {
  const std::string_view mnemonic = mnemonicOf(op);
  if (mnemonic == "module") return OperatorKind::Module;
  if (mnemonic == "func" || mnemonic == "function" || mnemonic == "initializer")
    return OperatorKind::Function;
  if (mnemonic == "call" || mnemonic == "invoke" || mnemonic.ends_with("Call") || mnemonic == "generic_call")
    return OperatorKind::Call;
  if (mnemonic.ends_with("cast") && !mnemonic.ends_with("broadcast")) return OperatorKind::Cast;
  return mnemonic == "return" || mnemonic.starts_with("Return") ? OperatorKind::Return : OperatorKind::Other;
}

Role roleOf(OperatorKind kind, bool hasResults, bool inFunctionBody) {
  if (kind == OperatorKind::Call) return Role::Call;
  if (kind == OperatorKind::Cast && hasResults) return Role::Conversion;
  return kind == OperatorKind::Return && !hasResults && inFunctionBody ? Role::Return : Role::Compute;
}

std::optional<size_t> leadingSymbol(const Statement& statement, size_t first) {
  for (size_t index = first; index < statement.size(); ++index) {
    if (statement.is(index, Kind::Value)) break;
    if (statement[index].depth > 0) continue;
    if (statement.is(index, Kind::Symbol)) {
      const bool nested = statement.is(index + 1, ':') && statement.is(index + 2, ':');
      return nested ? std::nullopt : std::optional(index);
    }
    if (statement.is(index, ':')) break;
  }
  return std::nullopt;
}

std::optional<size_t> symbolAttribute(const Statement& statement, size_t first) {
  for (size_t index = first; index + 2 < statement.size(); ++index) {
    if (statement[index].depth <= 2 && statement.isWord(index, "sym_name") && statement.is(index + 1, '=') &&
        statement.is(index + 2, Kind::String)) {
      return index + 2;
    }
  }
  return std::nullopt;
}

std::string symbolName(std::string_view spelling) {
  consume(spelling, "@");
  if (spelling.size() > 2 && spelling.starts_with('"') && !isDigit(spelling[1]) &&
      wordLength(spelling.substr(1)) == spelling.size() - 2) {
    spelling = spelling.substr(1, spelling.size() - 2);
  }
  return "@" + std::string(spelling);
}

bool looksDeclared(const Statement& statement, size_t index, size_t& listEnd) {
  if (statement.is(index + 1, '=') || (statement.is(index + 1, ':') && !statement[index + 1].spaced))
    return true;
  if (statement.is(index - 1, '=') || statement[index].depth == 0) return false;
  if (listEnd <= index) {
    for (listEnd = index + 1; statement.is(listEnd, ',') && statement.is(listEnd + 1, Kind::Value);)
      listEnd += 2;
  }
  return statement.is(listEnd, ')') &&
         (statement.is(listEnd + 1, '=') || statement.isWord(listEnd + 1, "in"));
}

}  // namespace irnav::mlir
