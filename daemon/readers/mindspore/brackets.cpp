#include "readers/mindspore/brackets.h"

#include <array>

#include "support/text.h"

namespace irnav::mindspore {
namespace {

enum class Mark : uint8_t { Plain, Opener, Closer, Comma, Quote };
using Marks = std::array<Mark, 256>;

constexpr Marks marksOf(std::string_view openers, std::string_view closers, bool quotes) {
  Marks marks{};
  for (const char c : openers) marks[static_cast<unsigned char>(c)] = Mark::Opener;
  for (const char c : closers) marks[static_cast<unsigned char>(c)] = Mark::Closer;
  marks[','] = Mark::Comma;
  if (quotes) marks['"'] = Mark::Quote;
  return marks;
}

constexpr Marks kWithStrings = marksOf("([{", ")]}", true);
constexpr Marks kWithoutStrings = marksOf("([{", ")]}", false);
constexpr Marks kWithAngles = marksOf("([{<", ")]}>", false);

const Marks& marksFor(Quoting quoting) {
  if (quoting == Quoting::Types) return kWithAngles;
  return quoting == Quoting::None ? kWithoutStrings : kWithStrings;
}

bool opensString(std::string_view text, size_t at) {
  return at == 0 || std::string_view("([{ =").find(text[at - 1]) != kNowhere;
}

size_t endOfString(std::string_view text, size_t open, Quoting quoting) {
  size_t inner = 0;
  size_t last = kNowhere;
  for (size_t at = text.find('"', open + 1); at != kNowhere; at = text.find('"', at + 1), ++inner) {
    if (at + 1 < text.size() && std::string_view(",)]}:").find(text[at + 1]) == kNowhere) continue;
    if (quoting == Quoting::Nearest || (quoting == Quoting::Paired && inner % 2 == 0)) return at;
    if (quoting == Quoting::Farthest) last = at;
  }
  return last;
}

// Names of graphs run to a hundred bytes, so one branch is spent on four at a time.
size_t skipPlain(std::string_view text, size_t at, const Marks& marks) {
  const auto markAt = [&](size_t place) {
    return static_cast<unsigned>(marks[static_cast<unsigned char>(text[place])]);
  };
  while (at + 4 <= text.size() && (markAt(at) | markAt(at + 1) | markAt(at + 2) | markAt(at + 3)) == 0)
    at += 4;
  while (at < text.size() && markAt(at) == 0) ++at;
  return at;
}

template <typename OnComma>
ListEnd walk(std::string_view text, size_t at, Quoting quoting, const OnComma& onComma) {
  const Marks& marks = marksFor(quoting);
  size_t depth = 0;
  for (; (at = skipPlain(text, at, marks)) < text.size(); ++at) {
    const Mark mark = marks[static_cast<unsigned char>(text[at])];
    if (mark == Mark::Opener) {
      ++depth;
    } else if (mark == Mark::Closer) {
      if (depth-- == 0) return {at};
    } else if (mark == Mark::Comma) {
      if (depth == 0) onComma(at);
    } else if (opensString(text, at)) {
      at = endOfString(text, at, quoting);
      if (at == kNowhere) return {};
    }
  }
  return {.balanced = depth == 0};
}

}  // namespace

ListEnd splitList(std::string_view text, size_t from, Quoting quoting, std::vector<std::string_view>& items) {
  size_t start = from;
  const ListEnd end = walk(text, from, quoting, [&](size_t comma) {
    items.push_back(trim(text.substr(start, comma - start)));
    start = comma + 1;
  });
  const std::string_view last =
      trim(text.substr(start, end.closer == kNowhere ? kNowhere : end.closer - start));
  if (start > from || !last.empty()) items.push_back(last);
  return end;
}

std::vector<std::string_view> splitList(std::string_view text, Quoting quoting) {
  std::vector<std::string_view> items;
  splitList(text, 0, quoting, items);
  return items;
}

size_t closerOf(std::string_view text, size_t open, Quoting quoting) {
  return walk(text, open + 1, quoting, [](size_t /*comma*/) {}).closer;
}

}  // namespace irnav::mindspore
