#include "readers/mindspore/bare_numbers.h"

#include <algorithm>
#include <array>

namespace irnav::mindspore {

std::string withBareNumbers(std::string_view constant) {
  constexpr auto kTypes = std::to_array<std::string_view>(
      {"I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F16", "F32", "F64", "BF16"});
  std::string bare;
  while (!constant.empty()) {
    const size_t wordEnd = std::min(constant.find_first_of("([{ \"'"), constant.size() - 1);
    const std::string_view word = constant.substr(0, wordEnd);
    const char delimiter = constant[wordEnd];
    if (delimiter == '"' || delimiter == '\'') break;
    const bool isTyped = delimiter == '(' && std::ranges::find(kTypes, word) != kTypes.end();
    const size_t close = isTyped ? constant.find(')') : std::string_view::npos;
    if (close == std::string_view::npos) {
      bare += constant.substr(0, wordEnd + 1);
      constant.remove_prefix(wordEnd + 1);
    } else {
      bare += constant.substr(wordEnd + 1, close - wordEnd - 1);
      constant.remove_prefix(close + 1);
    }
  }
  return bare.append(constant);
}

}  // namespace irnav::mindspore
