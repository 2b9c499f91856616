#pragma once

#include <cstdint>
#include <string_view>

namespace irnav {

// How a piece of text is coloured, in a dump or in an answer.
enum class TokenKind : uint8_t {
  Plain,
  Variable,
  Parameter,
  Function,  // operators and graphs
  Keyword,
  Type,
  Number,  // shapes too
  String,
  Constant,
  Property,   // attribute keys
  Namespace,  // scopes
  Comment,    // anything dimmed
  Path,
  Error,
  Warning,
  Heading,
  Added,
  Removed,
  Changed,
};

// The enumerator's name in lower case.
std::string_view nameOf(TokenKind kind);

// Tokens are sorted, never overlap and never span lines.
struct Token {
  uint32_t line = 0;    // from 1, within the text that was coloured
  uint32_t column = 0;  // bytes from 1
  uint32_t length = 0;
  TokenKind kind = TokenKind::Plain;
};

}  // namespace irnav
