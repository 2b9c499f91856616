#include "model/tokens.h"

#include <array>

namespace irnav {

std::string_view nameOf(TokenKind kind) {
  constexpr std::array kNames = {"plain",   "variable", "parameter", "function",  "keyword", "type", "number",
                                 "string",  "constant", "property",  "namespace", "comment", "path", "error",
                                 "warning", "heading",  "added",     "removed",   "changed"};
  static_assert(kNames.size() == static_cast<size_t>(TokenKind::Changed) + 1);
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace irnav
