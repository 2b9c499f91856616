#include "readers/mlir/openings.h"

#include "readers/mlir/statement.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

bool startsWithResults(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    at += wordLength(text.substr(at));
    if (at == text.size() || text[at] == '=') return at < text.size();
    const char c = text[at];
    if (c != ' ' && c != '%' && c != ',' && c != ':' && c != '-' && c != '\t') return false;
  }
  return false;
}

}  // namespace

Opening openingOf(std::string_view text) {
  if (text.starts_with('%')) return startsWithResults(text) ? Opening::Operation : Opening::Other;
  Lexeme lexeme;
  size_t at = 0;
  if (!nextLexeme(text, 0, at, lexeme)) return Opening::Other;
  const std::string_view word = text.substr(0, at);
  const std::string_view rest = text.substr(at);
  switch (lexeme.kind) {
    case Lexeme::Kind::String:
      return rest.starts_with('(') ? Opening::Operation : Opening::Other;
    case Lexeme::Kind::Label:
      return Opening::Label;
    case Lexeme::Kind::Alias:
      return trimLeft(rest).starts_with('=') ? Opening::Alias : Opening::Other;
    case Lexeme::Kind::Word:
      // A colon or slash follows the file name that starts a diagnostic.
      if ((!isLetter(word[0]) && word[0] != '_') || word.ends_with('.') || rest.starts_with(':') ||
          rest.starts_with('/') || trimLeft(rest).starts_with('=')) {
        return Opening::Other;
      }
      return contains(word, ".") || word == "module" || word == "return" || word == "call" || word == "func"
                 ? Opening::Operation
                 : Opening::BareWord;
    default:
      return Opening::Other;
  }
}

bool startsRegion(std::string_view text, bool onNextLine) {
  const Opening opening = openingOf(text);
  if (opening == Opening::Label || (opening == Opening::Operation && !isLetter(text[0]))) return true;
  // No operation starts so, but an item of a list in braces may: `slices({ [0, 3] = %size })`.
  if (text.starts_with('[') || (text.starts_with('%') && onNextLine)) return false;
  Lexeme lexeme;
  size_t at = 0;
  nextLexeme(text, 0, at, lexeme);
  const std::string_view rest = trimLeft(text.substr(at));
  if (rest.starts_with('=') || rest.starts_with(',')) return false;
  if (onNextLine || text.substr(0, at).ends_with("return") || text.substr(0, at).ends_with(".yield"))
    return true;
  return opening != Opening::Other && !rest.starts_with('}');
}

bool looksLikeStatement(std::string_view line) {
  line = trim(line);
  const Opening opening = openingOf(line);
  if (opening != Opening::Operation && opening != Opening::Alias) return false;
  const Statement statement = Statement::ofText(line, 1);
  if (opening == Opening::Alias)
    return statement.isWord(2, "loc") || statement.text(2).starts_with("affine_");
  const size_t op = statement.operatorIndex();
  const std::string_view name = statement.text(op);
  if (statement.is(op, Lexeme::Kind::String)) return contains(name, ".") && contains(line, "(");
  if (op > 0) return statement.is(op, Lexeme::Kind::Word) && contains(name, ".") && contains(line, " : ");
  if (name.ends_with("module") && (statement.is(1, '{') || statement.isWord(1, "attributes"))) return true;
  return (statement.is(1, Lexeme::Kind::Symbol) || statement.is(2, Lexeme::Kind::Symbol)) &&
         (name.ends_with("func") || name.ends_with("module"));
}

}  // namespace irnav::mlir
