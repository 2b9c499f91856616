#include "service/request.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/limits.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

uint32_t asUnsigned(int64_t number) {
  return static_cast<uint32_t>(std::clamp<int64_t>(number, 0, INT32_MAX));
}

// Takes a trailing ":123" off `text`.
std::optional<uint32_t> takeNumber(std::string_view& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  const std::string_view digits = text.substr(colon + 1);
  if (digits.empty() || countDigits(digits) != digits.size()) return std::nullopt;
  text = text.substr(0, colon);
  return asUnsigned(parseInteger(digits).value_or(INT32_MAX));
}

}  // namespace

Place parsePlace(std::string_view text) {
  const auto exists = [&] { return stampOf(std::string(text)).has_value(); };
  if (!contains(text, ":") || exists()) return {std::string(text)};
  if (text.ends_with(':')) text.remove_suffix(1);  // as pasted from our own output
  const auto last = takeNumber(text);
  if (!last) return {std::string(text)};
  const auto first = exists() ? std::nullopt : takeNumber(text);
  return {std::string(text), first.value_or(*last), first ? *last : 0};
}

Cursor Request::cursor() const {
  Cursor cursor{stage()};
  const Dump& dump = cursor.stage.dump();
  const uint32_t line = cursor.stage.stageLine(asUnsigned(arguments["line"].integer()));
  const uint32_t column = asUnsigned(arguments["column"].integer());
  cursor.statement = dump.nodeAtLine(line);
  cursor.reference = column > 0 ? dump.referenceAt(line, column) : nullptr;
  if (cursor.reference != nullptr) {
    const auto targets = dump.targets(*cursor.reference);
    cursor.nodes.assign(targets.begin(), targets.end());
  } else if (const NodeId named = column > 0 ? dump.nameAt(line, column) : kNone; named != kNone) {
    cursor.nodes = {named};
  } else if (cursor.statement != kNone) {
    cursor.nodes = {cursor.statement};
  }
  return cursor;
}

OpenStage Request::stage(std::string_view argument) const {
  if (argument == "path" && arguments.has("line")) {
    return open(path(), asUnsigned(arguments["line"].integer()));
  }
  const Place place = parsePlace(arguments[argument].string());
  return open(place.path, place.line);
}

OpenStage Request::open(const std::string& path, uint32_t line) const {
  OpenStage opened = workspace.open(path, line, task);
  gaps.note(opened);
  return opened;
}

OpenStage Request::open(const Stage& stage) const {
  OpenStage opened = workspace.open(stage, task);
  gaps.note(opened);
  return opened;
}

void Request::warnOnce(std::string warning) {
  if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(std::move(warning));
}

std::shared_ptr<const Folder> Request::folder(const std::string& path) {
  auto folder = workspace.folder(path, task);
  for (const std::string& warning : folder->warnings) warnOnce(warning);
  return folder;
}

Value Request::capped(Value list) {
  const int64_t asked = arguments["limit"].integer();
  const size_t limit = asked > 0 ? std::min<size_t>(asked, limits::kResultItems) : limits::kResultItems;
  if (list.items().size() <= limit) return list;
  const size_t omitted = list.items().size() - limit;
  list.mutableItems().resize(limit);
  if (list.items().back().isMap()) list.mutableItems().back().set("omitted", omitted);
  warnings.push_back(fmt::format("the list is cut at {}; {} more were found", limit, omitted));
  return list;
}

}  // namespace irnav
