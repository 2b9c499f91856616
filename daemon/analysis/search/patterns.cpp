#include "analysis/search/patterns.h"

#include <algorithm>
#include <string>

#include "support/text.h"

namespace irnav {
namespace {

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '.'; }

std::string withUnderscores(std::string_view name) {
  std::string flat(name);
  std::ranges::replace(flat, '/', '_');
  for (size_t at = 0; (at = flat.find("--", at)) != std::string::npos;) flat.replace(at, 2, "_");
  return flat;
}

// Whether a file's name or a line of a log has the name in it, and not only a longer name that ends in it.
bool holdsName(std::string_view text, std::string_view name) {
  const size_t at = text.find(name);
  if (at == std::string_view::npos || (at > 0 && !contains(".:[('\" ", text.substr(at - 1, 1)))) return false;
  return countDigits(text.substr(at + name.size())) == 0;
}

// Printers differ in spaces and quotes, and so do people.
std::string bare(std::string_view value) {
  std::string text = lowerCase(value);
  std::erase_if(text, [](char c) { return isBlank(c) || c == '"' || c == '\''; });
  return text;
}

}  // namespace

bool matchesWhole(std::string_view pattern, std::string_view text) {
  std::string lowered;
  if (std::ranges::none_of(pattern, isUpper)) text = lowered = lowerCase(text);
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!consume(text, pattern.substr(0, star))) return false;
  for (pattern.remove_prefix(star + 1); (star = pattern.find('*')) != std::string_view::npos;
       pattern.remove_prefix(star + 1)) {
    const size_t at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
  }
  return text.ends_with(pattern);
}

bool matchesPart(std::string_view pattern, std::string_view text) {
  return !text.empty() && matchesWhole("*" + std::string(pattern) + "*", text);
}

bool matchesFullName(std::string_view pattern, std::string_view fullName) {
  if (fullName.empty()) return false;
  const std::string name = withUnderscores(fullName);
  const std::string wanted = withUnderscores(pattern);
  if (matchesWhole(wanted, name) || holdsName(wanted, name)) return true;
  if (wanted.size() >= name.size()) return false;
  const size_t start = name.size() - wanted.size();
  return fullName[start - 1] == '/' && matchesWhole(wanted, std::string_view(name).substr(start));
}

AttributePattern::AttributePattern(std::string_view text) {
  const size_t separator = text.find_first_of("=:");
  key = trim(text.substr(0, separator));
  if (separator != std::string_view::npos) value = trim(text.substr(separator + 1));
}

bool AttributePattern::matches(std::string_view attributeKey, std::string_view attributeValue) const {
  if (!matchesWhole(key, attributeKey)) return false;
  if (value.empty()) return true;
  const std::string wanted = bare(value);
  const std::string text = bare(attributeValue);
  if (contains(wanted, "*") || wanted.empty()) return matchesWhole(wanted, text);
  for (size_t at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + 1)) {
    const size_t end = at + wanted.size();
    if ((at == 0 || !isWordPart(text[at - 1])) && (end == text.size() || !isWordPart(text[end]))) return true;
  }
  return false;
}

}  // namespace irnav
