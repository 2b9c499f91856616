#include "readers/mindspore/brackets.h"

#include <array>
#include <bit>
#include <cstring>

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

static_assert(std::endian::native == std::endian::little);

// Names of graphs run to a hundred bytes, so they are passed over 16 at a time. It may stop at a plain one.
[[gnu::always_inline]] inline size_t skipPlain(std::string_view text, size_t at, const Marks& marks) {
  constexpr size_t kUsualGap = 4;
  const auto isPlain = [&](size_t place) {
    return marks[static_cast<unsigned char>(text[place])] == Mark::Plain;
  };
  if (at + kUsualGap <= text.size()) {
    for (size_t count = 0; count < kUsualGap; ++count, ++at) {
      if (!isPlain(at)) return at;
    }
  }
  using Bytes [[gnu::vector_size(16)]] = unsigned char;
  for (; at + sizeof(Bytes) <= text.size(); at += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    // Each pair of marks differs in one bit.
    const auto found = ((bytes | 1) == ')') | ((bytes | 2) == '>') | ((bytes | 0x20) == '{') |
                       ((bytes | 0x20) == '}') | (bytes == ',') | (bytes == '"');
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(found);
    if ((low | high) != 0) return at + (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
  }
  while (at < text.size() && isPlain(at)) ++at;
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
    } else if (mark == Mark::Quote && opensString(text, at)) {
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

size_t nextOpener(std::string_view text, size_t from) {
  for (; (from = skipPlain(text, from, kWithoutStrings)) < text.size(); ++from) {
    if (kWithoutStrings[static_cast<unsigned char>(text[from])] == Mark::Opener) return from;
  }
  return kNowhere;
}

size_t closerOf(std::string_view text, size_t open, Quoting quoting) {
  return walk(text, open + 1, quoting, [](size_t /*comma*/) {}).closer;
}

}  // namespace irnav::mindspore
