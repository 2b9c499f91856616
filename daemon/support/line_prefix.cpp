#include "support/line_prefix.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLongestPrefix = 300;

bool isInWord(char c) { return isLetter(c) || isDigit(c) || c == '_'; }
bool isNumber(std::string_view field) { return !field.empty() && countDigits(field) == field.size(); }
bool holdsDigit(std::string_view field) { return std::ranges::any_of(field, isDigit); }

std::string_view takeField(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && isInWord(text[length])) ++length;
  const std::string_view field = text.substr(0, std::max<size_t>(length, 1));
  text.remove_prefix(field.size());
  return field;
}

bool skipSpaces(std::string_view& text) {
  const size_t count = std::min(text.find_first_not_of(' '), text.size());
  text.remove_prefix(count);
  return count > 0;
}

size_t indentOf(std::string_view text) { return std::min(text.find_first_not_of(" \t"), text.size()); }

// Programs, tests and statements quote landmarks too: in strings, in comments and as operands.
bool mayBePrefix(std::string_view sample) {
  sample = trim(sample);
  const bool isComment =
      sample.starts_with("//") || (sample.starts_with('#') && countDigits(sample.substr(1)) == 0);
  return sample.size() <= kLongestPrefix && !isComment && !sample.ends_with('(') &&
         !sample.starts_with('%') && sample.find_first_of("\"`{") == std::string_view::npos;
}

}  // namespace

LinePrefix::LinePrefix(std::string_view sample) {
  // A tab ends a field, however many spaces pad it.
  const size_t tab = sample.find('\t', trimRight(sample).size());
  std::string_view stem = tab == std::string_view::npos ? trimRight(sample) : sample.substr(0, tab + 1);
  gap_ = sample.size() - stem.size();
  while (!stem.empty()) {
    const bool afterSpace = skipSpaces(stem);
    fields_.push_back({std::string(takeField(stem)), afterSpace});
  }
}

bool LinePrefix::fits(size_t field, std::string_view found) const {
  const std::string& own = fields_[field].text;
  if (found == own || found.empty()) return found == own;
  if (isNumber(own)) return isNumber(found);
  // A short prefix such as `E ` or `out: ` would fit any line if its word could vary.
  if (isInWord(own[0]))
    return isInWord(found[0]) && (fields_.size() > 2 || (holdsDigit(own) && holdsDigit(found)));
  // grep marks the lines around a match with dashes.
  return (own == ":" || own == "-") && (found == ":" || found == "-");
}

std::optional<std::string_view> LinePrefix::afterFields(std::string_view line,
                                                        std::vector<std::string_view>* values) const {
  if (values != nullptr) values->clear();
  for (size_t at = 0; at < fields_.size(); ++at) {
    const Field& field = fields_[at];
    if (field.afterSpace || field.text == "\t" || isNumber(field.text)) skipSpaces(line);
    const bool lostTrailingTab = field.text == "\t" && !line.starts_with('\t') && trim(line).empty();
    const std::string_view found = lostTrailingTab ? std::string_view(field.text) : takeField(line);
    if (!fits(at, found)) return std::nullopt;
    if (values != nullptr) values->push_back(found);
  }
  // Indentation is all that such a prefix has.
  if (fields_.empty() && indentOf(line) < gap_ && !trim(line).empty()) return std::nullopt;
  return line;
}

std::string_view LinePrefix::strip(std::string_view line) const {
  const auto rest = afterFields(line);
  return rest ? rest->substr(std::min(gap_, indentOf(*rest))) : line;
}

size_t LinePrefix::countAmongFirst(size_t count, std::string_view lines, size_t& seen) const {
  size_t fitting = 0;
  for (seen = 0; seen < count && !lines.empty();) {
    const std::string_view line = takeWholeLine(lines);
    if (trim(line).empty()) continue;
    ++seen;
    fitting += afterFields(line) ? 1 : 0;
  }
  return fitting;
}

std::optional<LinePrefix> LinePrefix::atMargin(std::string_view sample, std::string_view lines) {
  if (!mayBePrefix(sample)) return std::nullopt;
  LinePrefix prefix(sample);
  size_t seen = 0;
  const size_t fitting = prefix.countAmongFirst(6, lines, seen);
  // One stray space before a landmark must not pass for the indentation of the lines below it.
  const size_t needed = prefix.fields_.empty() ? seen : std::clamp<size_t>(seen, 2, 3);
  return fitting >= needed ? std::optional(std::move(prefix)) : std::nullopt;
}

std::optional<LinePrefix> LinePrefix::atAnyDepth(std::string_view sample, std::string_view lines,
                                                 std::string_view text) {
  if (!mayBePrefix(sample)) return std::nullopt;
  LinePrefix prefix(sample);
  // A word before an operand is an operator.
  const char last = prefix.fields_.empty() ? ' ' : prefix.fields_.back().text[0];
  if (last >= 'a' && last <= 'z') return std::nullopt;
  const size_t depth = std::exchange(prefix.gap_, 0);
  size_t seen = 0;
  const size_t fitting = prefix.countAmongFirst(20, lines, seen);
  if (fitting < 2 || fitting * 5 < seen * 3) return std::nullopt;
  size_t least = depth;
  while (!text.empty() && least > 0) {
    const auto rest = prefix.afterFields(takeWholeLine(text));
    if (rest && !trim(*rest).empty()) least = std::min(least, indentOf(*rest));
  }
  prefix.gap_ = least;
  return prefix;
}

std::optional<LinePrefix> LinePrefix::ofDump(std::string_view text, Landmarks landmarks) {
  bool startsClean = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view lines = rest;
    const auto at = landmarkIn(takeWholeLine(rest), landmarks, Landmark::Kind::Margin);
    if (!at) continue;
    // A selection often starts after the prefix of its first line, so that line settles nothing.
    if (at == 0U && lines.size() < text.size()) return std::nullopt;
    startsClean = startsClean || at == 0U;
    if (auto prefix = at == 0U ? std::nullopt : atMargin(lines.substr(0, *at), lines)) return prefix;
  }
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view lines = rest;
    const auto at = landmarkIn(takeWholeLine(rest), landmarks);
    if (!at) continue;
    auto prefix = atAnyDepth(lines.substr(0, *at), lines, text);
    if (!trim(lines.substr(0, *at)).empty()) {
      if (prefix) return prefix;
    } else if (lines.size() < text.size() || startsClean) {
      return prefix && (prefix->gap_ > 0 || !prefix->fields_.empty()) ? prefix : std::nullopt;
    }
  }
  return std::nullopt;
}

std::optional<LinePrefix> LinePrefix::ofLog(std::string_view text, Landmarks landmarks) {
  bool hasCleanLines = false;
  while (!text.empty()) {
    const std::string_view lines = text;
    const auto at = landmarkIn(takeWholeLine(text), landmarks);
    if (!at) continue;
    hasCleanLines = hasCleanLines || at == 0U;
    if (hasCleanLines && trim(lines.substr(0, *at)).empty()) continue;
    if (auto prefix = atMargin(lines.substr(0, *at), lines)) return prefix;
  }
  return std::nullopt;
}

// A rank or a host comes back after others have had their turn. A time does not, though its parts do, and a
// line number has too many values.
std::vector<size_t> LinePrefix::fieldsThatNameWriters(std::string_view text) const {
  const auto is = [&](size_t at, std::string_view marks) {
    return at < fields_.size() && !fields_[at].afterSpace && contains(marks, fields_[at].text);
  };
  const auto isTwoDigits = [&](size_t at) {
    return at < fields_.size() && countDigits(fields_[at].text) == 2;
  };
  const auto isOfTime = [&](size_t at) {
    const bool isMinutes = is(at - 1, ":") && isTwoDigits(at) && at >= 2 && holdsDigit(fields_[at - 2].text);
    const bool isFraction =
        (is(at - 1, ".") && at >= 2 && isNumber(fields_[at - 2].text) && !is(at - 3, ".")) ||
        (is(at - 1, ",") && is(at - 3, ":"));
    return isMinutes || isFraction;
  };
  constexpr size_t kMostLines = 100000;
  std::vector<std::set<std::string_view>> seen(fields_.size());
  std::vector<std::string_view> last(fields_.size());
  std::vector<bool> comesBack(fields_.size());
  std::vector<std::string_view> values;
  size_t lines = 0;
  while (!text.empty() && lines < kMostLines) {
    if (!afterFields(takeWholeLine(text), &values)) continue;
    ++lines;
    for (size_t at = 0; at < values.size(); ++at) {
      if (std::exchange(last[at], values[at]) != values[at] && !seen[at].insert(values[at]).second)
        comesBack[at] = true;
    }
  }
  std::vector<size_t> naming;
  for (size_t at = 0; at < fields_.size(); ++at) {
    if (comesBack[at] && seen[at].size() * 4 <= lines && std::ranges::any_of(seen[at], holdsDigit) &&
        !isOfTime(at))
      naming.push_back(at);
  }
  return naming;
}

std::vector<uint32_t> LinePrefix::writersOf(std::string_view text) const {
  const std::vector<size_t> naming = fieldsThatNameWriters(text);
  if (naming.empty()) return {};
  std::vector<std::string_view> name(naming.size());
  std::ranges::transform(naming, name.begin(), [&](size_t at) { return std::string_view(fields_[at].text); });
  std::map<std::vector<std::string_view>, uint32_t> numbers = {{name, 0}};
  std::vector<uint32_t> writers;
  std::vector<std::string_view> values;
  while (!text.empty()) {
    if (!afterFields(takeWholeLine(text), &values)) {
      writers.push_back(0);
      continue;
    }
    std::ranges::transform(naming, name.begin(), [&](size_t at) { return values[at]; });
    writers.push_back(numbers.try_emplace(name, numbers.size()).first->second);
  }
  return writers;
}

}  // namespace irnav
