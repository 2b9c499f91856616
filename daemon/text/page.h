// A page is an answer as people read it: lines of coloured text, each of which may lead to a place. An answer
// is written to a page once, and the terminal and every editor show that page.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/place.h"
#include "model/tokens.h"

namespace irnav {

// Coloured text without a line break. Control characters and invalid UTF-8 are made harmless as they are
// added, here and nowhere else.
class Phrase {
 public:
  struct Span {
    std::string text;
    TokenKind kind = TokenKind::Plain;
  };

  Phrase() = default;
  Phrase(std::string_view text, TokenKind kind) { add(text, kind); }

  Phrase& add(std::string_view text, TokenKind kind = TokenKind::Plain);
  Phrase& add(const Phrase& other);
  // These put one space or two between the phrases, if both have text.
  Phrase& addWord(const Phrase& other) { return add(empty() || other.empty() ? "" : " ").add(other); }
  Phrase& addApart(const Phrase& other) { return add(empty() || other.empty() ? "" : "  ").add(other); }
  // Pads with spaces up to that terminal column, which counts from 0. It adds at least one.
  Phrase& padTo(size_t column) { return add(std::string(width_ < column ? column - width_ : 1, ' ')); }
  // Ends it with an ellipsis if it is wider than that. A node's name or a number is never cut, since it
  // would read as another.
  void cutTo(size_t width);
  Phrase& alignRight();

  bool empty() const { return spans_.empty(); }
  size_t width() const { return width_; }
  bool isRightAligned() const { return right_; }
  const std::vector<Span>& spans() const { return spans_; }
  std::string text() const;

 private:
  std::vector<Span> spans_;
  size_t width_ = 0;
  bool right_ = false;
};

inline Phrase plain(std::string_view text) { return {text, TokenKind::Plain}; }
inline Phrase dimmed(std::string_view text) { return {text, TokenKind::Comment}; }
inline Phrase heading(std::string_view text) { return {text, TokenKind::Heading}; }
inline Phrase warning(std::string_view text) { return {text, TokenKind::Warning}; }

class Page {
 public:
  struct Line : Phrase {
    Place target = {};  // Its path is empty if the line leads nowhere.
  };

  // Paths inside `baseFolder` are shown relative to it.
  explicit Page(std::string baseFolder = {}) : baseFolder_(std::move(baseFolder)) {}

  // Starts a line. The reference is valid until the next line starts.
  Phrase& line(const Place& target = {}) { return lines_.emplace_back(Line{{}, target}); }
  // The same after an empty line.
  Phrase& paragraph(const Place& target = {});
  Phrase& lineAt(size_t index) { return lines_[index]; }
  Phrase& lastLine() { return lines_.back(); }

  // `path:line:column`, or as much of it as the place has.
  Phrase spell(const Place& place) const;
  std::string_view shortPath(std::string_view path) const;

  // Leaves out the middle if there are more lines than `room`, but no error.
  void cutToRoom();

  // Whether what repeats is shown each time, and not once.
  bool unfolds = false;
  // How many lines a long list may take. Only a terminal sets it: an editor scrolls and searches.
  size_t room = SIZE_MAX;

  const std::vector<Line>& lines() const { return lines_; }
  std::string text() const;

 private:
  std::string baseFolder_;
  std::vector<Line> lines_;
};

}  // namespace irnav
