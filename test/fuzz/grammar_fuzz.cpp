// No text may give an ERROR node, a reparse that differs from a fresh parse, or colours out of bounds.
#include <cstdint>
#include <cstdlib>

#include "grammar/syntax.h"
#include "readers/mindspore/colours.h"
#include "support/hash.h"
#include "support/text.h"

namespace {

using namespace irnav;

void require(bool condition) {
  if (!condition) std::abort();
}

void checkColours(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  Token previous;
  for (const Token& token : mindspore::colourTokens(text)) {
    require(token.length > 0 && token.column - 1 + token.length <= lines.at(token.line - 1).size());
    require(token.line > previous.line || token.column >= previous.column + previous.length);
    previous = token;
  }
}

// Moves a few bytes of the text over a few others; the text itself says which.
testing::Edit editOf(const std::string& text) {
  const Hash hash = hashOf(text);
  const size_t offset = hash % text.size();
  const size_t removed = std::min<size_t>(mix(hash, 1) % 4, text.size() - offset);
  return {offset, removed, text.substr(mix(hash, 2) % text.size(), mix(hash, 3) % 4)};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  testing::Syntax syntax(std::string(data, data + size));
  require(!syntax.hasError());
  checkColours(syntax.text());
  syntax.apply(editOf(syntax.text()));
  require(syntax.layout() == testing::Syntax(syntax.text()).layout());
  return 0;
}
