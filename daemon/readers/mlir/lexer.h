// Inline, since a call for each lexeme costs as much as reading it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/text.h"

namespace irnav::mlir {

struct Lexeme {
  enum class Kind : uint8_t {
    Word,    // a keyword, number, type or dialect attribute; dense<…> with all its data
    String,  // with its quotes
    Value,   // %0, %0#1
    Label,   // ^bb1
    Symbol,  // @f
    Alias,   // #map, !t
    Arrow,
    Mark,    // one character of punctuation
    Region,  // stands for a region and all that it holds
  };
  uint32_t at = 0;  // in Statement::text
  uint32_t length = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t depth = 0;  // of the brackets around it; a bracket itself has the outer depth
  Kind kind = Kind::Mark;
  char mark = 0;  // of a Kind::Mark
  bool spaced = false;
};

inline constexpr auto kWordCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) {
    table[c] =
        isLetter(static_cast<char>(c)) || isDigit(static_cast<char>(c)) || c == '_' || c == '.' || c == '$';
  }
  return table;
}();

inline bool isWordCharacter(char c) { return kWordCharacters[static_cast<unsigned char>(c)]; }

// Such a character can stand only in a string, in a comment, or in a dialect's own type or attribute.
constexpr bool isForeign(char c) { return c == '\\' || static_cast<unsigned char>(c) > '~'; }

// How many characters at the start of `text` make a bare identifier or number.
inline size_t wordLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && isWordCharacter(text[length])) ++length;
  return length;
}

// What follows a sigil: digits alone, or an identifier that may hold hyphens.
inline size_t suffixLength(std::string_view text) {
  if (const size_t digits = countDigits(text)) return digits;
  size_t length = 0;
  while (length < text.size() &&
         (isWordCharacter(text[length]) || (text[length] == '-' && !text.substr(length).starts_with("->")))) {
    ++length;
  }
  return length;
}

inline size_t stringLength(std::string_view text) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

inline bool isClosedString(std::string_view text) { return text.size() > 1 && text.back() == '"'; }

// Constants can hold millions of numbers, none of which matters alone.
inline size_t lengthWithData(std::string_view text, size_t length) {
  if (length == text.size() || text[length] != '<') return length;
  const std::string_view word = text.substr(0, length);
  if (word != "dense" && word != "sparse") return length;
  for (size_t at = length; at < text.size(); ++at) {
    if (text[at] == '>') return at + 1;
    if (text[at] == '"') at += stringLength(text.substr(at)) - 1;
  }
  return text.size();
}

struct Spelling {
  Lexeme::Kind kind;
  size_t length;
};

[[gnu::always_inline]] inline Spelling spellingAt(std::string_view text) {
  if (isWordCharacter(text[0])) return {Lexeme::Kind::Word, lengthWithData(text, wordLength(text))};
  const std::string_view rest = text.substr(1);
  switch (text[0]) {
    case '"':
      return {Lexeme::Kind::String, stringLength(text)};
    case '%': {
      size_t length = 1 + suffixLength(rest);
      if (length == 1) break;
      if (length + 1 < text.size() && text[length] == '#' && isDigit(text[length + 1]))
        length += 1 + countDigits(text.substr(length + 1));
      return {Lexeme::Kind::Value, length};
    }
    case '^':
      if (const size_t length = suffixLength(rest)) return {Lexeme::Kind::Label, 1 + length};
      break;
    case '@':
      if (rest.starts_with('"')) return {Lexeme::Kind::Symbol, 1 + stringLength(rest)};
      if (const size_t length = wordLength(rest)) return {Lexeme::Kind::Symbol, 1 + length};
      break;
    case '#':
    case '!':
      if (const size_t length = suffixLength(rest)) {
        const bool ofDialect = contains(rest.substr(0, length), ".") || rest.substr(length).starts_with('<');
        return {ofDialect ? Lexeme::Kind::Word : Lexeme::Kind::Alias, 1 + length};
      }
      break;
    case '-':
      if (rest.starts_with('>')) return {Lexeme::Kind::Arrow, 2};
      break;
    case '<':
    case '>':
      // A comparison in an integer set is no bracket.
      if (rest.starts_with("= ")) return {Lexeme::Kind::Word, 2};
      break;
    default:
      break;
  }
  return {Lexeme::Kind::Mark, 1};
}

// Reads the lexeme at or after `at` and moves `at` past it. False at the line's end or at a comment.
[[gnu::always_inline]] inline bool nextLexeme(std::string_view line, uint32_t lineNumber, size_t& at,
                                              Lexeme& lexeme) {
  const size_t from = at;
  while (at < line.size() && isBlank(line[at])) ++at;
  const std::string_view rest = line.substr(at);
  if (rest.empty() || rest.starts_with("//")) return false;
  const Spelling spelling = spellingAt(rest);
  lexeme.length = static_cast<uint32_t>(spelling.length);
  lexeme.line = lineNumber;
  lexeme.column = static_cast<uint32_t>(at + 1);
  lexeme.kind = spelling.kind;
  lexeme.mark = spelling.kind == Lexeme::Kind::Mark ? rest[0] : '\0';
  lexeme.spaced = at > from || from == 0;
  at += spelling.length;
  return true;
}

}  // namespace irnav::mlir
