#include "text/page.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/paths.h"
#include "support/text.h"

namespace irnav {

Phrase& Phrase::add(std::string_view text, TokenKind kind) {
  if (text.empty()) return *this;
  spans_.push_back({printable(text), kind});
  width_ += displayWidth(spans_.back().text);
  return *this;
}

Phrase& Phrase::add(const Phrase& other) {
  spans_.insert(spans_.end(), other.spans_.begin(), other.spans_.end());
  width_ += other.width_;
  return *this;
}

void Phrase::cutTo(size_t width) {
  if (width_ <= width) return;
  Span last;
  for (; width_ >= width; spans_.pop_back()) {
    last = spans_.back();
    width_ -= displayWidth(last.text);
  }
  std::string_view kept = last.kind == TokenKind::Variable ? "" : leadingCells(last.text, width - width_ - 1);
  if (last.kind == TokenKind::Number || last.kind == TokenKind::Constant) {
    const size_t itemEnd = kept.find_last_of("([ ");
    kept = kept.substr(0, itemEnd == std::string_view::npos ? 0 : itemEnd + 1);
  }
  add(std::string(kept) + "…", last.kind);
}

Phrase& Phrase::alignRight() {
  right_ = true;
  return *this;
}

std::string Phrase::text() const {
  std::string joined;
  for (const Span& span : spans_) joined += span.text;
  return joined;
}

void Page::cutToRoom() {
  constexpr size_t kLastLines = 10;
  if (lines_.size() <= room) return;
  const auto first = lines_.begin() + static_cast<std::ptrdiff_t>(room - kLastLines - 1);
  const auto end = lines_.end() - kLastLines;
  size_t errors = 0;
  const auto isPlain = [&](const Line& line) {
    return std::ranges::count(line.spans(), TokenKind::Error, &Phrase::Span::kind) == 0 ||
           ++errors > kLastLines;
  };
  const auto left = std::remove_if(first, end, isPlain);
  const std::string note = "… " + counted(end - left, "line") + " left out here; --unfold shows them";
  lines_.insert(lines_.erase(left, end), Line{dimmed(note), {}});
}

Phrase& Page::paragraph(const Place& target) {
  line();
  return line(target);
}

Phrase Page::spell(const Place& place) const {
  std::string text(shortPath(place.path));
  for (const uint32_t number : {place.line, place.column}) {
    if (number > 0) text += fmt::format(":{}", number);
  }
  return {text, TokenKind::Path};
}

std::string_view Page::shortPath(std::string_view path) const {
  return baseFolder_.empty() || baseFolder_ == "/" ? path : relativePath(path, baseFolder_);
}

std::string Page::text() const {
  std::string joined;
  for (const Line& each : lines_) joined += each.text() + "\n";
  return joined;
}

}  // namespace irnav
