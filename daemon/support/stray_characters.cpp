#include "support/stray_characters.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.h"

namespace irnav {
namespace {

// The first `length` bytes of a text, and the character that they stand for, if any.
struct Stray {
  size_t length = 0;
  char meaning = '\0';
};

// An escape character that a program or a web page has made visible.
constexpr std::array<std::string_view, 3> kShownEscapes = {"^[[", "␛[", "\xEF\xBF\xBD["};

size_t skipRange(std::string_view text, size_t at, char low, char high) {
  while (at < text.size() && text[at] >= low && text[at] <= high) ++at;
  return at;
}

// The three forms of ECMA-48: a control sequence, a string such as a window's title, and a short escape.
Stray terminalCode(std::string_view text) {
  if (text.starts_with("\x1B]")) {
    const size_t end = std::min(text.find_first_of("\x07\x1B\n", 1), text.size());
    return {end + (text.substr(end).starts_with('\x07') ? 1 : 0)};
  }
  const size_t last = text.starts_with("\x1B[") ? skipRange(text, 2, ' ', '?') : skipRange(text, 1, ' ', '/');
  return {std::min(skipRange(text.substr(0, last + 1), last, '0', '~'), text.size())};
}

Stray shownCode(std::string_view text) {
  if (text.starts_with("^M\n")) return {2};
  for (const std::string_view start : kShownEscapes) {
    if (!text.starts_with(start)) continue;
    const size_t last = skipRange(text, start.size(), '0', '?');
    if (last < text.size() && contains("mKhl", text.substr(last, 1))) return {last + 1};
  }
  return {};
}

Stray entity(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 6> kNamed = {
      {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&nbsp;", ' '}}};
  for (const auto& [name, meaning] : kNamed) {
    if (text.starts_with(name)) return {name.size(), meaning};
  }
  std::string_view digits = text.substr(0, 10);
  if (!consume(digits, "&#")) return {};
  const int base = consume(digits, "x") ? 16 : 10;
  int code = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
  const auto length = static_cast<size_t>(end - text.data());
  if (code == 0xA0) code = ' ';
  if (!text.substr(length).starts_with(';') || code < ' ' || code > '~') return {};
  return {length + 1, static_cast<char>(code)};
}

// The tags with which a page lays out and colours code.
Stray markup(std::string_view text) {
  constexpr size_t kLongestTag = 400;
  std::string_view name = text.substr(1);
  consume(name, "/");
  name = name.substr(0, name.substr(0, kLongestTag).find_first_of(" />"));
  constexpr std::array<std::string_view, 9> kNames = {"pre", "code", "span", "div", "br",
                                                      "p",   "font", "a",    "b"};
  const size_t end = text.substr(0, kLongestTag).find('>');
  if (end == std::string_view::npos || std::ranges::count(kNames, name) == 0) return {};
  return {end + 1, name == "br" && !trimLeft(text.substr(end + 1, 1)).empty() ? '\n' : '\0'};
}

utf8proc_int32_t codePointOf(std::string_view character) {
  utf8proc_int32_t code = -1;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()),
                   static_cast<utf8proc_ssize_t>(character.size()), &code);
  return code;
}

Stray oddSpace(std::string_view text) {
  const size_t length = utf8Length(text);
  const utf8proc_int32_t code = length > 1 ? codePointOf(text.substr(0, length)) : 0;
  const utf8proc_category_t category = utf8proc_category(code);
  if (category == UTF8PROC_CATEGORY_ZS) return {length, ' '};
  return {category == UTF8PROC_CATEGORY_CF ? length : 0};
}

// Escaped text has next to no angle brackets of its own. In other text, an entity is what the program says.
bool isHtml(std::string_view text) {
  size_t entities = 0;
  for (size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&', at + 1))
    entities += entity(text.substr(at)).length > 0 ? 1 : 0;
  size_t brackets = 0;
  for (size_t at = text.find('<'); at != std::string_view::npos && brackets < entities;
       at = text.find('<', at + 1)) {
    brackets += markup(text.substr(at)).length == 0 ? 1 : 0;
  }
  return entities > 1 && brackets < entities;
}

Stray strayAt(std::string_view text, bool inHtml) {
  switch (text[0]) {
    case '\x1B':
      return terminalCode(text);
    case '&':
      return inHtml || text.starts_with("&nbsp;") ? entity(text) : Stray();
    case '<':
      return inHtml ? markup(text) : Stray();
    case '^':
      return shownCode(text);
    case '\xC2':
    case '\xE2':
    case '\xE3':
    case '\xEF':
      return shownCode(text).length > 0 ? shownCode(text) : oddSpace(text);
    default:
      return {};
  }
}

}  // namespace

bool isInQuotedProgram(std::string_view text, size_t at) {
  const std::string_view line = text.substr(text.rfind('\n', at) + 1);
  return line.starts_with(' ') && trimLeft(line).starts_with('#');
}

bool mayHoldStrayCharacters(std::string_view text) {
  for (const char start : {'\x1B', '&', '^', '\xC2', '\xE2', '\xE3', '\xEF'}) {
    for (size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
      if (strayAt(text.substr(at), true).length == 0) continue;
      if (start == '\x1B' || !isInQuotedProgram(text, at)) return true;
      at = std::min(text.find('\n', at), text.size());
    }
  }
  return false;
}

Rewrite withoutStrayCharacters(std::string_view text) {
  const bool inHtml = isHtml(text);
  Rewrite rewrite(text);
  size_t kept = 0;
  for (size_t at = 0; at < text.size();) {
    const Stray stray = strayAt(text.substr(at), inHtml);
    if (stray.length == 0) {
      ++at;
      continue;
    }
    rewrite.keep(text.substr(kept, at - kept));
    if (stray.meaning != '\0') rewrite.put({&stray.meaning, 1}, text.substr(at));
    kept = at += stray.length;
  }
  rewrite.keep(text.substr(kept));
  return rewrite;
}

std::string quotedLine(std::string_view line) {
  constexpr size_t kLongestQuote = 100;
  line = trim(line);
  std::string shown;
  while (!line.empty() && shown.size() < kLongestQuote) {
    const std::string_view character = line.substr(0, std::max<size_t>(utf8Length(line), 1));
    line.remove_prefix(character.size());
    const utf8proc_int32_t code = character.size() > 1 ? codePointOf(character) : 'a';
    // Letters of any script are what they seem. Control characters become pictures when they are printed.
    const bool isOdd = utf8proc_category(code) > UTF8PROC_CATEGORY_NO;
    shown += isOdd ? fmt::format("<U+{:04X}>", code) : std::string(character);
  }
  return line.empty() ? shown : shown + "…";
}

}  // namespace irnav
