#include "support/text.h"

#include <fmt/format.h>
#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>

namespace irnav {
namespace {

constexpr utf8proc_int32_t kReplacement = 0xFFFD;

void appendUtf8(std::string& out, utf8proc_int32_t code) {
  utf8::unchecked::append(code, std::back_inserter(out));
}

// The length of the character that `text` starts with. It is not positive if that is malformed.
utf8proc_ssize_t decode(std::string_view text, utf8proc_int32_t& code) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
}

// Takes one character off `text`.
utf8proc_int32_t takeCharacter(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = decode(text, code);
  text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  return length > 0 ? code : kReplacement;
}

// Takes the printable ASCII off the start of `text`. That is nearly all of a dump, and needs no decoding.
std::string_view takePlain(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](unsigned char byte) { return byte < ' ' || byte > '~'; });
  const std::string_view plain(text.begin(), end);
  text.remove_prefix(plain.size());
  return plain;
}

bool reordersText(utf8proc_int32_t code) {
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
  utf8proc_int32_t code = 0;
  return std::max<utf8proc_ssize_t>(decode(text, code), 0);
}

std::string validUtf8(std::string_view text) {
  std::string valid(takePlain(text));
  for (; !text.empty(); valid += takePlain(text)) appendUtf8(valid, takeCharacter(text));
  return valid;
}

std::string printable(std::string_view text) {
  std::string shown(takePlain(text));
  for (; !text.empty(); shown += takePlain(text)) {
    utf8proc_int32_t code = takeCharacter(text);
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
  size_t width = takePlain(text).size();
  for (; !text.empty(); width += takePlain(text).size()) width += utf8proc_charwidth(takeCharacter(text));
  return width;
}

std::string_view leadingCells(std::string_view text, size_t width) {
  std::string_view rest = text;
  for (std::string_view next = rest; !next.empty(); rest = next) {
    const auto cells = static_cast<size_t>(utf8proc_charwidth(takeCharacter(next)));
    if (cells > width) break;
    width -= cells;
  }
  return text.substr(0, text.size() - rest.size());
}

std::string utf16ToUtf8(std::string_view bytes, bool bigEndian) {
  std::u16string units(bytes.size() / 2, 0);
  const size_t high = bigEndian ? 0 : 1;
  for (size_t at = 0; at < units.size(); ++at) {
    units[at] =
        static_cast<uint8_t>(bytes[2 * at + high]) << 8U | static_cast<uint8_t>(bytes[2 * at + 1 - high]);
  }
  std::string text;
  for (std::u16string_view rest = units; !rest.empty();) {
    const size_t start = text.size();
    try {
      utf8::utf16to8(rest.begin(), rest.end(), std::back_inserter(text));
      break;
    } catch (const utf8::invalid_utf16&) {  // Half of a surrogate pair stands alone.
      rest.remove_prefix(utf8::utf8to16(text.substr(start)).size() + 1);
      appendUtf8(text, kReplacement);
    }
  }
  return text;
}

}  // namespace irnav
