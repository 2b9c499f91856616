// Words with which a compiler starts a line. Whatever stands before them was put there by someone else, and
// that is how pasted text is told from clean text without knowing any format.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace irnav {

struct Landmark {
  enum class Kind : uint8_t {
    Title,     // It starts a dump, at the very margin.
    Margin,    // It starts another line of a dump there.
    Indented,  // It starts a line of a dump, at any depth.
    Error,     // It starts a line of an error log, at the very margin.
  };
  Kind kind = Kind::Margin;
  std::string_view text;
  std::string_view laterInLine = {};  // This must follow, where `text` alone is too common.
};
using Landmarks = std::span<const Landmark>;

// The offset of the first landmark in a line: of any, or of one whose kind is `loosest` or listed before it.
std::optional<size_t> landmarkIn(std::string_view line, Landmarks landmarks,
                                 Landmark::Kind loosest = Landmark::Kind::Error);

// The text from the first line on that has a landmark. It is empty if none has.
std::string_view fromFirstLandmark(std::string_view text, Landmarks landmarks);

// Whether a long text has a title, wherever in a line it stands.
bool holdsTitle(std::string_view text, Landmarks landmarks);

// Takes the first line off `text`, with its line end.
constexpr std::string_view takeWholeLine(std::string_view& text) {
  const size_t end = text.find('\n');
  const std::string_view line = text.substr(0, end == std::string_view::npos ? end : end + 1);
  text.remove_prefix(line.size());
  return line;
}

}  // namespace irnav
