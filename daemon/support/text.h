#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irnav {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr std::string_view trimLeft(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trimRight(std::string_view text) {
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trimRight(trimLeft(text)); }

// Removes `prefix` from `text` if it is there, and says whether it was.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr size_t countDigits(std::string_view text) {
  size_t count = 0;
  while (count < text.size() && isDigit(text[count])) ++count;
  return count;
}

// The whole of `text` as a decimal number.
std::optional<int64_t> parseInteger(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string lowerCase(std::string_view text);

// Orders digit runs by value, so that rank_2 comes before rank_10.
bool naturallyBefore(std::string_view a, std::string_view b);

// "1 node", "2 nodes".
std::string counted(size_t count, std::string_view noun);
std::string humanBytes(uint64_t bytes);

// Each byte that is not part of a well-formed sequence becomes U+FFFD.
std::string validUtf8(std::string_view text);

// Valid UTF-8 on one line that a terminal shows and does not obey: controls become pictures such as U+241B.
std::string printable(std::string_view text);

// At most `maxBytes` of `text` and an ellipsis, cut between characters.
std::string shortened(std::string_view text, size_t maxBytes);

// The length of the well-formed UTF-8 sequence that `text` starts with, or 0.
size_t utf8Length(std::string_view text);

// Terminal cells: CJK characters take two.
size_t displayWidth(std::string_view text);

// As many whole characters from the start of `text` as fit in that many terminal cells.
std::string_view leadingCells(std::string_view text, size_t width);

std::string utf16ToUtf8(std::string_view bytes, bool bigEndian);

}  // namespace irnav
