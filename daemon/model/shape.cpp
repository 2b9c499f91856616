#include "model/shape.h"

#include "support/text.h"

namespace irnav {

std::string formatShape(const Shape& shape) {
  std::string text = "(";
  for (const int64_t size : shape) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(size);
  }
  return text + ")";
}

std::optional<Shape> parseShape(std::string_view text) {
  text = trim(text);
  if (text.empty()) return std::nullopt;
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    if (text.size() < 2 || text.front() != pair[0] || text.back() != pair[1]) continue;
    text = trim(text.substr(1, text.size() - 2));
    break;
  }
  if (text.size() > 1 && text.ends_with(',')) text.remove_suffix(1);  // Python's (2,)
  Shape shape;
  for (const std::string_view part : split(text, ',')) {
    const auto size = parseInteger(trim(part));
    if (!size) return std::nullopt;
    shape.push_back(*size);
  }
  return shape;
}

}  // namespace irnav
