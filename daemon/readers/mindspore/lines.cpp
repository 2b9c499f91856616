#include "readers/mindspore/lines.h"

#include <algorithm>

namespace irnav::mindspore {
namespace {

// What follows the colon in `#label   : value`.
std::optional<std::string_view> headerValue(std::string_view line, std::string_view label) {
  if (!consume(line, "#")) return std::nullopt;
  line = trimLeft(line);
  if (!consume(line, label)) return std::nullopt;
  consume(line, "s");
  line = trimLeft(line);
  return consume(line, ":") ? std::optional(trim(line)) : std::nullopt;
}

}  // namespace

std::optional<uint32_t> arrowDepth(std::string_view line) {
  if (!consume(line, "#----")) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of('-'), line.size()));
  if (!consume(line, ">")) return std::nullopt;
  return static_cast<uint32_t>(parseInteger(trim(line)).value_or(0));
}

std::optional<std::string_view> entryName(std::string_view line) {
  auto name = headerValue(line, "IR entry");
  if (name) consume(*name, "@");
  return name;
}

std::optional<std::string_view> numberedGraphName(std::string_view line) {
  if (!consume(line, "# [No.")) return std::nullopt;
  line.remove_prefix(countDigits(line));
  if (!consume(line, "]")) return std::nullopt;
  return trim(line.substr(0, line.find(" @ctx.addr=")));
}

std::optional<int64_t> announcedGraphCount(std::string_view line) {
  const auto count = headerValue(line, "Total subgraph");
  return count ? parseInteger(*count) : std::nullopt;
}

bool isAttributeLine(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == 0 || colon == std::string_view::npos) return false;
  if (colon + 1 < line.size() && !isBlank(line[colon + 1])) return false;
  const std::string_view key = trimRight(line.substr(0, colon));
  return !key.empty() && !isDigit(key[0]) && std::ranges::all_of(key, [](char c) {
    return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '-' || c == ' ';
  });
}

}  // namespace irnav::mindspore
