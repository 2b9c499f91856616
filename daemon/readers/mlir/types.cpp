#include "readers/mlir/types.h"

#include "support/text.h"

namespace irnav::mlir {
namespace {

// Up to the comma or bracket that ends it.
std::string_view firstItem(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '<' || text[at] == '(') ++depth;
    if (text[at] == '>' || text[at] == ')') --depth;
    if (depth < 0 || (depth == 0 && text[at] == ',')) return text.substr(0, at);
  }
  return text;
}

// Takes "4x?x[8]x" off `text`.
Shape takeSizes(std::string_view& text) {
  if (consume(text, "*x")) return {kUnknownRank};
  Shape shape;
  while (true) {
    std::string_view rest = text;
    const bool scalable = consume(rest, "[");
    const size_t digits = countDigits(rest);
    const auto size = digits > 0 ? parseInteger(rest.substr(0, digits)) : std::nullopt;
    rest.remove_prefix(digits);
    if ((!size && !consume(rest, "?")) || (scalable && !consume(rest, "]")) || !consume(rest, "x"))
      return shape;
    shape.push_back(scalable ? kUnknownSize : size.value_or(kUnknownSize));
    text = rest;
  }
}

// Some dialects write !torch.vtensor<[4,?],f32>.
bool takeSizeList(std::string_view& text, Shape& shape) {
  const size_t end = text.find("],");
  if (!text.starts_with('[') || end == std::string_view::npos) return false;
  for (const std::string_view size : split(text.substr(1, end - 1), ','))
    shape.push_back(parseInteger(trim(size)).value_or(kUnknownSize));
  text = trimLeft(text.substr(end + 2));
  return true;
}

}  // namespace

TypeDetails parseType(std::string text) {
  TypeDetails type{.text = std::move(text)};
  const std::string_view name = std::string_view(type.text).substr(0, type.text.find('<'));
  type.element = type.text.starts_with('(') ? "Tuple"
                 : name == "complex"        ? std::string_view(type.text)
                                            : name;
  if (type.text.starts_with('(') || name.size() == type.text.size()) return type;
  std::string_view inside = std::string_view(type.text).substr(name.size() + 1);
  Shape shape = takeSizes(inside);
  const bool builtIn = name == "tensor" || name == "memref" || name == "vector";
  if (!builtIn && shape.empty() && !takeSizeList(inside, shape)) return type;
  type.element = firstItem(inside);
  type.shape = std::move(shape);
  return type;
}

}  // namespace irnav::mlir
