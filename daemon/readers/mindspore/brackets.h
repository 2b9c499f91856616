// Splitting text in which nothing is escaped. Brackets of all kinds count alike, since they need not pair up.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace irnav::mindspore {

constexpr size_t kNowhere = std::string_view::npos;

// Where a string ends, given that the quotes inside it are printed bare.
enum class Quoting : uint8_t {
  None,      // quotes are ordinary characters
  Nearest,   // at the first quote that a separator follows
  Paired,    // at the first such quote with an even number of quotes before it
  Farthest,  // at the last such quote
  Types,     // no strings, but `<` and `>` are brackets
};

struct ListEnd {
  size_t closer = kNowhere;  // the first bracket that closes nothing in the list
  bool balanced = false;     // without a closer: whether the text ended outside all brackets and strings
};

// Appends the trimmed items between the commas that stand outside brackets, from `from` to the list's end.
ListEnd splitList(std::string_view text, size_t from, Quoting quoting, std::vector<std::string_view>& items);
std::vector<std::string_view> splitList(std::string_view text, Quoting quoting);

// The first `(`, `[` or `{` from there on, or kNowhere.
size_t nextOpener(std::string_view text, size_t from = 0);

// The bracket that closes the one at `open`, or kNowhere.
size_t closerOf(std::string_view text, size_t open, Quoting quoting = Quoting::Nearest);

// As text.find(part), which stops at every blank if `part` starts with one, and compares by a call. This
// stops only at `rare`, which is in `part`.
[[gnu::always_inline]] constexpr size_t findAround(std::string_view text, std::string_view part, char rare) {
  const size_t before = part.find(rare);
  for (size_t at = text.find(rare, before); at != kNowhere; at = text.find(rare, at + 1)) {
    if (text.substr(at - before).starts_with(part)) return at - before;
  }
  return kNowhere;
}

// Without its first and last character if they are this pair.
constexpr std::string_view unwrapped(std::string_view text, char opener, char closer) {
  const bool wrapped = text.size() >= 2 && text.front() == opener && text.back() == closer;
  return wrapped ? text.substr(1, text.size() - 2) : text;
}

}  // namespace irnav::mindspore
