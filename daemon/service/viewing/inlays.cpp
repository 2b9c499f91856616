#include "service/viewing/inlays.h"

#include <algorithm>
#include <cctype>

#include "service/viewing/show_page.h"

namespace irnav {
namespace {

// A whole file can be one line.
constexpr size_t kBytesSearched = 2000;

bool isWordByte(std::string_view text, size_t at) {
  return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

// `i1` is not in `i16`.
bool containsWhole(std::string_view text, std::string_view part) {
  if (part.empty()) return false;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    if ((at == 0 || !isWordByte(text, at - 1)) && !isWordByte(text, at + part.size())) return true;
  }
  return false;
}

// A debug name that is attached to the name is not parted from it.
size_t attachedBytes(std::string_view afterName, std::string_view debugName) {
  const size_t start = debugName.empty() ? std::string_view::npos : afterName.find(debugName);
  if (start == std::string_view::npos || afterName.find(' ') < start) return 0;
  return std::min(afterName.find_first_of(" \r", start + debugName.size()), afterName.size());
}

}  // namespace

Value inlaysOf(const Value& row, const NodeTraits& traits, std::string_view line) {
  const auto nameEnd = static_cast<size_t>(row["column"].integer() - 1 + row["length"].integer());
  const std::string_view afterName = line.substr(std::min(nameEnd, line.size()), kBytesSearched);
  const std::string type = typeHintOf(row);
  const std::string origin = originHintOf(row);
  const bool isTypePrinted = containsWhole(afterName, traits.type.text());
  Value inlays = Value::list();
  if (!type.empty() && !isTypePrinted) {
    const size_t column = nameEnd + attachedBytes(afterName, traits.debugName.text()) + 1;
    inlays.push(Value::map({{"text", type}, {"column", static_cast<int64_t>(column)}}));
  }
  if (!origin.empty()) inlays.push(Value::map({{"text", origin}}));
  return inlays;
}

}  // namespace irnav
