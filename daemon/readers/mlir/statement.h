// One MLIR statement as a flat list of lexemes. No dialect is known, so nothing is parsed further here: an
// operation's own syntax is whatever stands between its name and its end.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "readers/mlir/lexer.h"

namespace irnav::mlir {

class Statement {
 public:
  enum class Kind : uint8_t { Operation, Label, Alias, Unknown };

  // Of whole lines, without looking for regions or for the statement's end.
  static Statement ofText(std::string_view text, uint32_t firstLine);

  void start(Kind newKind, uint64_t offset, size_t newIndent);
  void add(const Lexeme& lexeme, std::string_view spelling);

  // Nearly every line is one whole operation that holds no region, symbol or label. Of such a line this keeps
  // only the results, the operator, and the values and aliases, at a third of the cost. False for any other.
  bool skim(std::string_view line, uint32_t lineNumber);
  // Reads a skimmed line in full, for a statement that turns out to go on.
  void undoSkim();

  // For copying a statement piece by piece. The copy does not follow brackets.
  std::span<const Lexeme> lexemesFrom(size_t first) const { return std::span(lexemes_).subspan(first); }
  std::string_view textFrom(size_t first) const;
  void append(std::span<const Lexeme> lexemes, std::string_view text);

  size_t size() const { return lexemes_.size(); }
  // Past the end stands a mark that equals nothing, so that looking ahead needs no check.
  const Lexeme& operator[](size_t index) const { return index < size() ? lexemes_[index] : kNothing; }
  bool is(size_t index, Lexeme::Kind wanted) const { return (*this)[index].kind == wanted; }
  bool is(size_t index, char mark) const { return (*this)[index].mark == mark; }
  bool isWord(size_t index, std::string_view word) const {
    return is(index, Lexeme::Kind::Word) && text(index) == word;
  }
  std::string_view text(size_t index) const {
    return {text_.data() + (*this)[index].at, (*this)[index].length};
  }

  // Past the bracket that closes the one at `index`.
  size_t afterGroup(size_t index) const;
  // The operation's name: the lexeme after its results.
  size_t operatorIndex() const;

  std::string_view openBrackets() const { return brackets_; }
  bool hasOpenBrace() const { return openBraces_ > 0; }
  bool isInDialectSyntax() const { return opaqueDepth_ > 0; }
  bool overLimit() const { return overLimit_; }

  Kind kind = Kind::Unknown;
  uint64_t begin = 0;  // of its first line
  uint64_t end = 0;    // of the last line read so far
  size_t indent = 0;

 private:
  static const Lexeme kNothing;
  void addLine(std::string_view line, uint32_t lineNumber);
  void close(char opener);
  uint32_t followBracket(const Lexeme& lexeme);

  std::string text_;  // on one line, with single spaces and no comments; it only ever grows
  size_t textSize_ = 0;
  std::vector<Lexeme> lexemes_;
  std::string brackets_;
  size_t openBraces_ = 0;
  uint32_t opaqueDepth_ = 0;  // inside a dialect's own type or attribute, where % and ^ name nothing
  bool overLimit_ = false;
  bool isSkimmed_ = false;  // text_ is then the line as it stands
};

// The text between a string's quotes, with escapes resolved.
std::string unquoted(std::string_view literal);

}  // namespace irnav::mlir
