#include "readers/mindspore/traceback_checker.h"

#include <algorithm>
#include <utility>

#include "readers/mindspore/frames.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// What follows `# 3 In file`.
std::optional<std::string_view> placeOnLine(std::string_view line) {
  if (!consume(line, "# ")) return std::nullopt;
  line = trimLeft(line.substr(countDigits(line)));
  return consume(line, "In file") ? std::optional(line) : std::nullopt;
}

// A call stack quotes the source between slashes, on the line of its place.
bool isWholeCall(std::string_view place) {
  return parseFrame(place, "") ||
         (parseFrame(place) && (place.ends_with('/') || contains(place, "/<~~") || contains(place, "/#")));
}

bool namesHeading(std::string_view line) {
  constexpr size_t kLongestBullet = 4;
  const auto startsWith = [&](std::string_view words) {
    return contains(line.substr(0, kLongestBullet + words.size()), words);
  };
  return startsWith("C++ Call Stack") || startsWith("The Traceback of Net");
}

}  // namespace

std::optional<Problem> TracebackChecker::damageAt(const Line& line) {
  if (hasReported_) return std::nullopt;
  std::optional<Problem> damage = check(trimRight(line.text), line.number);
  hasReported_ = damage.has_value();
  return damage;
}

// The compiler starts it at the column that the place names. Beyond ASCII, columns can be counted in two
// ways.
bool TracebackChecker::isMisplacedUnderline(std::string_view text) const {
  const size_t indent = text.size() - trimLeft(text).size();
  return trimLeft(text).starts_with('^') && indent < underlineIndent_ && (quoteIsAscii_ || indent <= 1);
}

std::optional<Problem> TracebackChecker::check(std::string_view text, uint32_t number) {
  const bool afterRule = std::exchange(afterRule_, text.ends_with("--------"));
  if (namesHeading(text) && !(afterRule && text.starts_with("- ")))
    return Problem{number, 1, "this heading has lost its dashes"};
  if (text.starts_with("- ")) inCallStack_ = text.starts_with("- The Function Call Stack");
  if (inCallStack_ && consume(text, "In file") && !isWholeCall(text))
    return Problem{number, 1, "this place in the source breaks off"};
  if (number + 1 == underlineLine_)
    quoteIsAscii_ = std::ranges::none_of(text, [](unsigned char c) { return c > '~'; });
  if (number == underlineLine_ && isMisplacedUnderline(text))
    return Problem{number - 1, 1, "this line has lost blanks, so its columns do not fit it"};
  const auto place = placeOnLine(text);
  if (!place) return std::nullopt;
  const auto frame = parseFrame(*place, "");
  if (!frame && !parseFrame(*place)) return Problem{number, 1, "this place in the source breaks off"};
  underlineLine_ = number + 2;
  underlineIndent_ = frame && frame->column > 0 ? frame->column - 1 : 0;
  return std::nullopt;
}

}  // namespace irnav::mindspore
