#include "text/narrow.h"

#include <algorithm>

namespace irnav {
namespace {

constexpr size_t kCellGap = 2;

struct SpacedWord {
  size_t spaces = 0;  // before it
  Phrase text = {};
};

// The space in `(4, 84)` or `(4, -1)` does not end a word.
bool isInsideShape(std::string_view text, size_t space) {
  const auto isAt = [&](size_t at, std::string_view any) {
    return at < text.size() && any.find(text[at]) != std::string_view::npos;
  };
  return space >= 2 && isAt(space - 2, "0123456789") && isAt(space - 1, ",") &&
         isAt(space + 1, "-0123456789");
}

std::vector<SpacedWord> spacedWordsOf(const Phrase& line) {
  std::vector<SpacedWord> words(1);
  for (const auto& [text, kind] : line.spans()) {
    size_t start = 0;
    for (size_t at = 0; at <= text.size(); ++at) {
      if (at < text.size() && (text[at] != ' ' || isInsideShape(text, at))) continue;
      words.back().text.add(std::string_view(text).substr(start, at - start), kind);
      start = at + 1;
      if (at == text.size()) break;
      if (!words.back().text.empty()) words.emplace_back();
      ++words.back().spaces;
    }
  }
  return words;
}

// The padding on the right goes first, so that the columns on the left stay in line.
std::vector<SpacedWord> squeezedWordsOf(const Phrase& line, size_t width) {
  std::vector<SpacedWord> words = spacedWordsOf(line);
  size_t surplus = line.width() - width;
  for (size_t at = words.size(); at-- > 1;) {
    const size_t taken = std::min(surplus, words[at].spaces - std::min(words[at].spaces, kCellGap));
    words[at].spaces -= taken;
    surplus -= taken;
  }
  return words;
}

// From that word to the end of its cell.
size_t restOfCell(const std::vector<SpacedWord>& words, size_t first) {
  size_t width = words[first].text.width();
  for (size_t at = first + 1; at < words.size() && words[at].spaces < kCellGap; ++at)
    width += words[at].spaces + words[at].text.width();
  return width;
}

void appendSpaced(const SpacedWord& word, Phrase& line) {
  line.add(std::string(word.spaces, ' ')).add(word.text);
}

}  // namespace

std::vector<Phrase> wrapped(const Phrase& line, size_t width) {
  if (line.width() <= width) return {line};
  std::vector<SpacedWord> words = squeezedWordsOf(line, width);
  const size_t indent = std::min(words[0].spaces + 4, width / 4);
  std::vector<Phrase> lines(1);
  for (size_t at = 0; at < words.size(); ++at) {
    const size_t cell = words[at].spaces >= kCellGap ? restOfCell(words, at) : SIZE_MAX;
    const size_t needed = cell <= width - indent ? cell : words[at].text.width();
    if (at > 0 && lines.back().width() + words[at].spaces + needed > width) {
      lines.emplace_back();
      words[at].spaces = std::min(indent, width - std::min(width, needed));
    }
    appendSpaced(words[at], lines.back());
  }
  return lines;
}

Page wrapped(const Page& page, size_t width) {
  Page narrow;
  for (const Page::Line& line : page.lines()) {
    for (const Phrase& part : wrapped(line, width)) narrow.line(line.target).add(part);
  }
  return narrow;
}

Phrase fittedRow(const Phrase& line, size_t width) {
  if (line.width() <= width) return line;
  const std::vector<SpacedWord> words = squeezedWordsOf(line, width);
  Phrase kept;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool startsCell = words[at].spaces >= kCellGap;
    if (startsCell && kept.width() + words[at].spaces + restOfCell(words, at) > width) break;
    appendSpaced(words[at], kept);
  }
  return kept;
}

}  // namespace irnav
