#include "support/text.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace irnav {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

void appendUtf8(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  constexpr std::array<unsigned, 4> kLeads = {0, 0xC0, 0xE0, 0xF0};
  int tail = code < 0x800 ? 1 : 2;
  if (code >= 0x10000) tail = 3;
  out += static_cast<char>(kLeads[tail] | (code >> (6 * tail)));
  while (tail-- > 0) out += static_cast<char>(0x80 | ((code >> (6 * tail)) & 0x3F));
}

// Takes one character off `text`.
char32_t takeCharacter(std::string_view& text) {
  const size_t length = utf8Length(text);
  char32_t code = length == 0 ? kReplacement : static_cast<unsigned char>(text[0]);
  if (length > 1) code &= 0x7FU >> length;
  for (size_t at = 1; at < length; ++at) code = (code << 6) | (text[at] & 0x3F);
  text.remove_prefix(length == 0 ? 1 : length);
  return code;
}

bool isWide(char32_t code) {
  return (code >= 0x1100 && code <= 0x115F) || (code >= 0x2E80 && code <= 0xA4CF) ||
         (code >= 0xAC00 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
         (code >= 0xFF00 && code <= 0xFF60) || code >= 0x1F300;
}

bool reordersText(char32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::optional<int64_t> parseInteger(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  if (text.empty()) return parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

bool naturallyBefore(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const size_t digitsA = countDigits(a);
    const size_t digitsB = countDigits(b);
    const bool numbers = digitsA > 0 && digitsB > 0;
    if (numbers && digitsA != digitsB) return digitsA < digitsB;
    const size_t length = numbers ? digitsA : 1;
    if (const int order = a.substr(0, length).compare(b.substr(0, length))) return order < 0;
    a.remove_prefix(length);
    b.remove_prefix(length);
  }
  return a.size() < b.size();
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string humanBytes(uint64_t bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  auto size = static_cast<double>(bytes) / 1000;
  size_t unit = 0;
  for (; size >= 1000 && unit < 3; ++unit) size /= 1000;
  return fmt::format("{:.1f} {}B", size, "kMGT"[unit]);
}

size_t utf8Length(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  size_t length = lead < 0xE0 ? 2 : 3;
  if (lead >= 0xF0) length = 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  for (size_t at = 1; at < length; ++at) {
    if ((text[at] & 0xC0) != 0x80) return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool noCharacter = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || noCharacter ? 0 : length;
}

std::string validUtf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    size_t ascii = 0;
    while (ascii < text.size() && static_cast<unsigned char>(text[ascii]) < 0x80) ++ascii;
    valid += text.substr(0, ascii);
    text.remove_prefix(ascii);
    if (!text.empty()) appendUtf8(valid, takeCharacter(text));
  }
  return valid;
}

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    char32_t code = takeCharacter(text);
    if (code == '\t') code = ' ';
    if (code < 0x20) code += 0x2400;
    if ((code >= 0x7F && code < 0xA0) || reordersText(code)) code = kReplacement;
    appendUtf8(shown, code);
  }
  return shown;
}

std::string shortened(std::string_view text, size_t maxBytes) {
  if (text.size() <= maxBytes) return std::string(text);
  while (maxBytes > 0 && (text[maxBytes] & 0xC0) == 0x80) --maxBytes;
  return std::string(text.substr(0, maxBytes)) + "…";
}

size_t displayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += isWide(takeCharacter(text)) ? 2 : 1;
  return width;
}

std::string utf16ToUtf8(std::string_view bytes, bool bigEndian) {
  const auto unitAt = [&](size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return bigEndian ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unitAt(at);
    if ((code & 0xFC00) == 0xD800 && (unitAt(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unitAt(at) & 0x3FF);
    } else if ((code & 0xF800) == 0xD800) {
      code = kReplacement;
    }
    appendUtf8(text, code);
  }
  return text;
}

}  // namespace irnav
