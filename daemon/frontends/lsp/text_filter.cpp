#include "frontends/lsp/text_filter.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "support/text.h"

namespace irnav::lsp {
namespace {

constexpr size_t kUnicodeEscapeBytes = 6;

char unescaped(char letter) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kMeanings = "\b\f\n\r\t";
  const size_t at = kLetters.find(letter);
  return at == std::string_view::npos ? letter : kMeanings[at];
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
      taken =
          std::ranges::find_if(bytes, [](char byte) { return byte == '"' || byte == '\\'; }) - bytes.begin();
      decoded_ += bytes.substr(0, taken);
    }
    bytes.remove_prefix(taken);
  }
  printer_.add(decoded_);
  if (state_ == State::Outside) {
    json_ += '"';
    print_ = std::exchange(printer_, {}).print();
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
