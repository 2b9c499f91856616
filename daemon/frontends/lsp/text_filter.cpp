#include "frontends/lsp/text_filter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

#include "support/text.h"

namespace irnav::lsp {
namespace {

constexpr size_t kUnicodeEscapeBytes = 6;

constexpr auto kUnescaped = [] {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kMeanings = "\b\f\n\r\t";
  std::array<char, 256> table{};
  for (size_t letter = 0; letter < table.size(); ++letter) {
    const size_t at = kLetters.find(static_cast<char>(letter));
    table[letter] = at == std::string_view::npos ? static_cast<char>(letter) : kMeanings[at];
  }
  return table;
}();

char unescaped(char letter) { return kUnescaped[static_cast<unsigned char>(letter)]; }

// The top bit of the first such byte of `word` is set, and none below it.
uint64_t marksOf(uint64_t word, char byte) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  word ^= kOnes * byte;
  return (word - kOnes) & ~word & (kOnes << 7U);
}

// Nearly all of a text, eight bytes at a time. Stops at its end, at a \u escape, or shortly before `bytes`
// end, and returns how many it took.
size_t decodeQuickly(std::string_view bytes, std::string& decoded) {
  static_assert(std::endian::native == std::endian::little);
  std::array<char, 256> piece{};
  size_t at = 0;
  size_t filled = 0;
  for (uint64_t word = 0; at + sizeof word < bytes.size();) {
    if (filled + sizeof word > piece.size()) decoded.append(piece.data(), std::exchange(filled, 0));
    std::memcpy(&word, &bytes[at], sizeof word);
    std::memcpy(&piece[filled], &word, sizeof word);
    const size_t plain = std::countr_zero(marksOf(word, '"') | marksOf(word, '\\')) / 8;
    if (plain == sizeof word) {
      at += sizeof word;
      filled += sizeof word;
      continue;
    }
    at += plain;
    filled += plain;
    if (bytes[at] == '"' || bytes[at + 1] == 'u') break;
    piece[filled++] = unescaped(bytes[at + 1]);
    at += 2;
  }
  decoded.append(piece.data(), filled);
  return at;
}

}  // namespace

void TextFilter::add(std::string_view bytes) {
  while (!bytes.empty()) {
    if (state_ == State::InText) {
      bytes = takeText(bytes);
    } else {
      copy(bytes.front());
      bytes.remove_prefix(1);
    }
  }
}

void TextFilter::copy(char byte) {
  if (state_ == State::AfterBackslash) {
    state_ = State::InString;
  } else if (state_ == State::InString && byte == '\\') {
    state_ = State::AfterBackslash;
  } else if (state_ == State::InString && byte == '"') {
    state_ = State::Outside;
  } else if (byte == '"') {
    state_ = isAtTextValue() ? State::InText : State::InString;
  }
  json_ += byte;
}

bool TextFilter::isAtTextValue() const {
  std::string_view before = trimRight(json_);
  if (!before.ends_with(':')) return false;
  before.remove_suffix(1);
  before = trimRight(before);
  return before.ends_with(R"("text")") && !before.ends_with(R"(\"text")");
}

std::string_view TextFilter::takeText(std::string_view bytes) {
  decoded_.clear();
  while (!bytes.empty() && state_ == State::InText) {
    size_t taken = 1;
    if (!escape_.empty() || bytes.front() == '\\') {
      escape_ += bytes.front();
      unescape();
    } else if (bytes.front() == '"') {
      state_ = State::Outside;
    } else {
      decoded_ += bytes.front();
      taken += decodeQuickly(bytes.substr(1), decoded_);
    }
    bytes.remove_prefix(taken);
  }
  fingerprinter_.add(decoded_);
  if (state_ == State::Outside) {
    json_ += '"';
    fingerprint_ = std::exchange(fingerprinter_, {}).fingerprint();
  }
  return bytes;
}

void TextFilter::unescape() {
  if (escape_.size() == 2 && escape_[1] != 'u') {
    decoded_ += unescaped(escape_[1]);
    escape_.clear();
  } else if (escape_.size() == kUnicodeEscapeBytes) {
    uint16_t unit = 0;
    std::from_chars(&escape_[2], escape_.data() + escape_.size(), unit, 16);
    escape_.clear();
    units_ += {static_cast<char>(unit >> 8U), static_cast<char>(unit)};
    const bool awaitsLowSurrogate = units_.size() == 2 && unit >= 0xD800 && unit < 0xDC00;
    if (!awaitsLowSurrogate) decoded_ += utf16ToUtf8(std::exchange(units_, {}), true);
  }
}

}  // namespace irnav::lsp
