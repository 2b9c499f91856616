#include "readers/mlir/statement.h"

#include <charconv>

#include "support/limits.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

using LexemeKind = Lexeme::Kind;

}  // namespace

const Lexeme Statement::kNothing = {};

Statement Statement::ofText(std::string_view text, uint32_t firstLine) {
  Statement statement;
  for (const std::string_view line : split(text, '\n')) statement.addLine(line, firstLine++);
  return statement;
}

void Statement::addLine(std::string_view line, uint32_t lineNumber) {
  Lexeme lexeme;
  for (size_t at = 0; nextLexeme(line, lineNumber, at, lexeme);)
    add(lexeme, line.substr(lexeme.column - 1, lexeme.length));
}

void Statement::start(Kind newKind, uint64_t offset, size_t newIndent) {
  kind = newKind;
  begin = end = offset;
  indent = newIndent;
  textSize_ = 0;
  lexemes_.clear();
  brackets_.clear();
  openBraces_ = opaqueDepth_ = 0;
  overLimit_ = isSkimmed_ = false;
}

void Statement::close(char opener) {
  // A lone < may be anything in a custom syntax, so other brackets close over it.
  while (opener != '<' && !brackets_.empty() && brackets_.back() != opener &&
         (brackets_.back() == '<' || (opener == '{' && openBraces_ > 0))) {
    brackets_.pop_back();
  }
  if (!brackets_.empty() && brackets_.back() == opener) {
    brackets_.pop_back();
    if (opener == '{') --openBraces_;
  }
  if (brackets_.size() < opaqueDepth_) opaqueDepth_ = 0;
}

// Returns the mark's own depth.
uint32_t Statement::followBracket(const Lexeme& lexeme) {
  const auto depth = static_cast<uint32_t>(brackets_.size());
  switch (lexeme.mark) {
    case '<':
      if (const std::string_view before = text(size() - 1);
          opaqueDepth_ == 0 && !lexeme.spaced && (before.starts_with('!') || before.starts_with('#'))) {
        opaqueDepth_ = depth + 1;
      }
      [[fallthrough]];
    case '(':
    case '[':
    case '{':
      brackets_ += lexeme.mark;
      if (lexeme.mark == '{') ++openBraces_;
      return depth;
    case ')':
      close('(');
      break;
    case ']':
      close('[');
      break;
    case '}':
      close('{');
      break;
    case '>':
      close('<');
      break;
    default:
      break;
  }
  return static_cast<uint32_t>(brackets_.size());
}

// The hottest function of a scan. It copies field by field and byte by byte, since a wide load of what was
// just stored in narrow pieces stalls the processor, and most lexemes are shorter than a call to memcpy is
// worth.
void Statement::add(const Lexeme& lexeme, std::string_view spelling) {
  overLimit_ = overLimit_ || textSize_ > limits::kStatementBytes || size() >= limits::kStatementLexemes;
  if (overLimit_) return;
  const auto depth = lexeme.mark == 0 ? static_cast<uint32_t>(brackets_.size()) : followBracket(lexeme);
  if (const size_t needed = textSize_ + 1 + spelling.size(); needed > text_.size()) text_.resize(needed * 2);
  char* const text = text_.data();
  text[textSize_] = ' ';
  const size_t at = textSize_ + (lexeme.spaced && textSize_ > 0 ? 1 : 0);
  if (spelling.size() <= 3) {
    for (const size_t each : {size_t{0}, spelling.size() / 2, spelling.size() - 1})
      text[at + each] = spelling[each];
  } else {
    spelling.copy(text + at, spelling.size());
  }
  textSize_ = at + spelling.size();

  const bool namesNothing =
      opaqueDepth_ > 0 && (lexeme.kind == LexemeKind::Value || lexeme.kind == LexemeKind::Label);
  Lexeme& added = lexemes_.emplace_back();
  added.at = static_cast<uint32_t>(at);
  added.length = lexeme.length;
  added.line = lexeme.line;
  added.column = lexeme.column;
  added.depth = depth;
  added.kind = namesNothing ? LexemeKind::Word : lexeme.kind;
  added.mark = lexeme.mark;
  added.spaced = lexeme.spaced;
}

std::string_view Statement::textFrom(size_t first) const {
  const size_t start = first == 0 ? 0 : lexemes_[first - 1].at + lexemes_[first - 1].length;
  return {text_.data() + start, textSize_ - start};
}

void Statement::append(std::span<const Lexeme> lexemes, std::string_view text) {
  lexemes_.insert(lexemes_.end(), lexemes.begin(), lexemes.end());
  if (const size_t needed = textSize_ + text.size(); needed > text_.size()) text_.resize(needed * 2);
  textSize_ += text.copy(text_.data() + textSize_, text.size());
}

size_t Statement::afterGroup(size_t index) const {
  const uint32_t depth = (*this)[index].depth;
  for (++index; index < size(); ++index) {
    if (lexemes_[index].depth <= depth) return index + 1;
  }
  return size();
}

size_t Statement::operatorIndex() const {
  if (!is(0, LexemeKind::Value)) return 0;
  size_t index = 1;
  while (index < size() && !is(index, '=')) ++index;
  return index + 1;
}

std::string unquoted(std::string_view literal) {
  consume(literal, "\"");
  if (literal.ends_with('"')) literal.remove_suffix(1);
  if (!contains(literal, "\\")) return std::string(literal);
  std::string text;
  for (size_t at = 0; at < literal.size(); ++at) {
    if (literal[at] != '\\' || at + 1 == literal.size()) {
      text += literal[at];
      continue;
    }
    const std::string_view digits = literal.substr(at + 1, 2);
    unsigned byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() == 2) {
      text += static_cast<char>(byte);
      at += 2;
    } else {
      text += literal[++at];
    }
  }
  return text;
}

}  // namespace irnav::mlir
