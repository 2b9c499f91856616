// How the words of a search match the text of a dump. A pattern in lower case ignores case.
#pragma once

#include <string_view>

namespace irnav {

// All of the text; `*` stands for any run of characters.
bool matchesWhole(std::string_view pattern, std::string_view text);

// Any part of the text.
bool matchesPart(std::string_view pattern, std::string_view text);

// All of a name such as Default/fc1-Dense/MatMul-op0, or its last parts. Profilers and tensor dumps write `_`
// or `--` for `/`, and the name may stand inside a longer text, such as the name of a tensor's file.
bool matchesFullName(std::string_view pattern, std::string_view fullName);

// KEY, KEY=VALUE or KEY: VALUE. The value may be any whole word or words of the attribute's.
struct AttributePattern {
  explicit AttributePattern(std::string_view text);
  bool matches(std::string_view attributeKey, std::string_view attributeValue) const;

  std::string_view key;
  std::string_view value;
};

}  // namespace irnav
