#include "readers/mlir/continuation.h"

#include <algorithm>
#include <initializer_list>

#include "support/text.h"

namespace irnav::mlir {
namespace {

bool startsWithWord(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text.substr(0, wordLength(text))) != words.end();
}

bool startsNextRegion(std::string_view text) {
  return startsWithWord(text, {"case", "default", "else", "do"});
}

bool fellToMargin(const Statement& statement, const NextLine& line) {
  return line.indent == 0 && statement.indent > 0;
}

bool startsClause(std::string_view text) {
  return startsWithWord(text, {"ins", "outs", "iter_args", "attributes", "loc", "into"});
}

// Whether a blank in place of the line break changes nothing.
bool breaksBetweenWords(const Statement& statement, const NextLine& line) {
  const Lexeme& last = statement[statement.size() - 1];
  const bool followsWholeLine = last.line > statement[0].line || last.kind == Lexeme::Kind::Region;
  if (followsWholeLine && !isWordCharacter(line.text[0])) return true;
  // Types are compared by their text, in which a blank counts.
  const bool opensList = contains("([{", {&last.mark, 1}) && !contains(statement.openBrackets(), "<");
  return (last.kind == Lexeme::Kind::Region && startsClause(line.text)) || awaitsItsRest(statement) ||
         opensList || contains(")]{}:,", line.text.substr(0, 1)) || line.text.starts_with("->");
}

// The rest of a dotted name passes for an operation: that of a type, or that of the operator above.
bool finishesName(const Statement& statement, const NextLine& line) {
  const size_t length = wordLength(line.text);
  const bool endsWithOperator = statement.size() > 1 && statement.operatorIndex() == statement.size() - 1;
  return length > 0 && (line.text.substr(length).starts_with('<') || endsWithOperator ||
                        statement.is(statement.size() - 1, '!'));
}

bool goesOnUnindented(const Statement& statement, const NextLine& line, bool inFunction) {
  const bool isLevel = line.indent == statement.indent;
  if (line.opening == Opening::BareWord) {
    return fellToMargin(statement, line) || awaitsItsRest(statement) ||
           !mayNameOperation(line.text, inFunction);
  }
  if (line.opening != Opening::Other) return false;
  if (!statement.openBrackets().empty()) return isLevel;
  return (awaitsItsRest(statement) && line.text[0] != '}') || line.text[0] == '{' || line.text[0] == ':' ||
         line.text.starts_with("->") || (isLevel && line.text.starts_with("(%"));
}

}  // namespace

bool awaitsItsRest(const Statement& statement) {
  const Lexeme& last = statement[statement.size() - 1];
  return last.mark == ',' || last.mark == ':' || last.mark == '=' || last.kind == Lexeme::Kind::Arrow;
}

Continuation continuationOf(const Statement& statement, const NextLine& line, bool inFunction) {
  using enum Continuation;
  if (statement.kind == Statement::Kind::Unknown) return None;
  const bool startsStatement = line.opening != Opening::BareWord && line.opening != Opening::Other;
  if (line.indent > statement.indent)
    return !startsStatement || !statement.openBrackets().empty() || awaitsItsRest(statement) ? Sure : None;
  if (startsStatement) return fellToMargin(statement, line) && finishesName(statement, line) ? Wrapped : None;
  if (statement.openBrackets().empty() && startsNextRegion(line.text)) return Sure;
  if (!goesOnUnindented(statement, line, inFunction)) return None;
  return line.indent > 0 || breaksBetweenWords(statement, line) ? Sure : Wrapped;
}

bool hasOnlyFunctionWords(const Statement& owner, bool ownerIsInFunction) {
  const std::string_view op = owner.text(owner.operatorIndex());
  // Before `func` was a dialect, the standard operations had no prefix in these loops either.
  return op == "func.func" || (ownerIsInFunction && (op.starts_with("scf.") || op.starts_with("affine.") ||
                                                     op.starts_with("linalg.")));
}

bool mayNameOperation(std::string_view text, bool inFunction) {
  return inFunction ? startsWithWord(text, {"call_indirect", "constant"}) : !startsClause(text);
}

}  // namespace irnav::mlir
