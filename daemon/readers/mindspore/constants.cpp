#include "readers/mindspore/constants.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "readers/mindspore/brackets.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

struct ElementSpelling {
  Element element;
  std::string_view abbreviation;
  int64_t number = 0;  // 0 where releases disagree
};

constexpr std::array<ElementSpelling, 19> kElements = {{
    {{Element::Kind::Boolean, 8, "Bool"}, "Bool", 30},
    {{Element::Kind::Signed, 4, "Int4"}, "I4"},
    {{Element::Kind::Signed, 8, "Int8"}, "I8", 32},
    {{Element::Kind::Signed, 16, "Int16"}, "I16", 33},
    {{Element::Kind::Signed, 32, "Int32"}, "I32", 34},
    {{Element::Kind::Signed, 64, "Int64"}, "I64", 35},
    {{Element::Kind::Unsigned, 8, "UInt8"}, "U8", 37},
    {{Element::Kind::Unsigned, 16, "UInt16"}, "U16", 38},
    {{Element::Kind::Unsigned, 32, "UInt32"}, "U32", 39},
    {{Element::Kind::Unsigned, 64, "UInt64"}, "U64", 40},
    {{Element::Kind::Real, 16, "Float16"}, "F16", 42},
    {{Element::Kind::Real, 32, "Float32"}, "F32", 43},
    {{Element::Kind::Real, 64, "Float64"}, "F64", 44},
    {{Element::Kind::Real, 16, "BFloat16"}, "BF16", 45},
    {{Element::Kind::Real, 8, "Float8E4M3FN"}, "F8E4M3FN"},
    {{Element::Kind::Real, 8, "Float8E5M2"}, "F8E5M2"},
    {{Element::Kind::Real, 8, "HiFloat8"}, "HiF8"},
    {{Element::Kind::Complex, 64, "Complex64"}, "C64", 51},
    {{Element::Kind::Complex, 128, "Complex128"}, "C128", 52},
}};

constexpr size_t kDeepestConstant = 8;
constexpr size_t kMostRepeats = 1024;

std::string_view textBetween(std::string_view text, std::string_view opener, std::string_view closers) {
  const size_t at = text.find(opener);
  if (at == kNowhere) return {};
  text.remove_prefix(at + opener.size());
  return text.substr(0, text.find_first_of(closers));
}

void setNumber(std::string_view text, Abstract& value) {
  text = trim(text);
  if (text == "true" || text == "True" || text == "false" || text == "False") {
    value.integer = text[0] == 't' || text[0] == 'T' ? 1 : 0;
  } else if (const auto integer = parseInteger(text); integer && value.element.kind < Element::Kind::Real) {
    value.integer = integer;
  } else if (double real = 0;
             std::from_chars(text.begin(), text.end(), real).ptr == text.end() && !text.empty()) {
    value.real = real;
  }
}

std::vector<AbstractRef> integersIn(std::string_view words) {
  std::vector<AbstractRef> numbers;
  for (const std::string_view word : split(words, ' ')) {
    if (const auto number = parseInteger(word)) numbers.push_back(integerAbstract(number));
  }
  return numbers;
}

AbstractRef readTensorConstant(std::string_view text) {
  const auto shape = parseShape("(" + std::string(textBetween(text, "shape=[", "]")) + ")");
  if (!shape) return bareAbstract();
  Abstract tensor{.kind = Abstract::Kind::Tensor,
                  .element = elementNamed(textBetween(text, "dtype=", ",)")),
                  .shape = *shape};
  const std::string_view content = trim(textBetween(text, "value=", ")"));
  if (shape->empty()) setNumber(content, tensor);
  if (!shape->empty() && shape->size() <= 2 && tensor.element.isIntegral()) {
    for (const std::string_view row : split(content, ']')) {
      std::vector<AbstractRef> numbers = integersIn(row.substr(row.rfind('[') + 1));
      if (numbers.empty()) continue;
      // A long row is printed with a gap.
      if (std::ssize(numbers) != shape->back()) break;
      if (shape->size() == 2) numbers = {tupleAbstract(std::move(numbers))};
      tensor.items.insert(tensor.items.end(), numbers.begin(), numbers.end());
    }
    if (std::ssize(tensor.items) != shape->front()) tensor.items.clear();
  }
  return std::make_shared<Abstract>(std::move(tensor));
}

AbstractRef readNestedConstant(std::string_view text, size_t depth) {
  text = trim(text);
  if (text == "None") return bareAbstract(Abstract::Kind::Nothing);
  if (text == "U" || text == "IO" || text.starts_with("UMonad") || text.starts_with("IOMonad"))
    return bareAbstract(Abstract::Kind::Token);
  if (text.starts_with("Tensor(shape=[")) return readTensorConstant(text);
  const std::string_view inside =
      unwrapped(text, text.starts_with('[') ? '[' : '(', text.starts_with('[') ? ']' : ')');
  if (inside.size() < text.size() && depth < kDeepestConstant) {
    std::vector<AbstractRef> items;
    for (const std::string_view item : splitList(inside, Quoting::Nearest)) {
      if (!item.empty()) items.push_back(readNestedConstant(item, depth + 1));
    }
    return tupleAbstract(std::move(items));
  }
  Abstract scalar{.kind = Abstract::Kind::Scalar};
  if (const size_t open = text.find('('); open != kNowhere && text.ends_with(')')) {
    scalar.element = elementNamed(text.substr(0, open));
    if (scalar.element.known()) text = unwrapped(text.substr(open), '(', ')');
  }
  setNumber(text, scalar);
  if (!scalar.integer && !scalar.real && !text.starts_with('"')) return bareAbstract();
  return std::make_shared<Abstract>(std::move(scalar));
}

// `type` is like `Tuple[Tensor[Float32]*2,Int64]`, and `shape` like `TupleShape((2), (2), NoShape)`.
AbstractRef readNestedType(std::string_view type, std::string_view shape, size_t depth) {
  if (type == "UMonad" || type == "IOMonad") return bareAbstract(Abstract::Kind::Token);
  if (type == "None") return bareAbstract(Abstract::Kind::Nothing);
  if (type.starts_with("Tensor[") || type.starts_with("Ref[Tensor[")) {
    const auto sizes = parseShape(shape);
    const bool sane =
        sizes && (*sizes == Shape{kUnknownRank} ||
                  std::ranges::all_of(*sizes, [](int64_t size) { return size >= kUnknownSize; }));
    return tensorAbstract(elementNamed(textBetween(type, "Tensor[", "]")),
                          sane ? *sizes : Shape{kUnknownRank});
  }
  if (!consume(type, "Tuple") && !consume(type, "List")) {
    const Element element = elementNamed(type);
    if (!element.known()) return bareAbstract();
    return std::make_shared<Abstract>(Abstract{.kind = Abstract::Kind::Scalar, .element = element});
  }
  if (!type.starts_with('[') || depth >= kDeepestConstant) return bareAbstract();
  const std::string_view listed = shape.substr(std::min(shape.find_first_of("(["), shape.size()));
  const auto shapes = splitList(unwrapped(unwrapped(listed, '(', ')'), '[', ']'), Quoting::None);
  std::vector<AbstractRef> items;
  for (std::string_view item : splitList(unwrapped(type, '[', ']'), Quoting::None)) {
    const size_t star = item.rfind('*');
    const auto repeats = star == kNowhere ? std::nullopt : parseInteger(item.substr(star + 1));
    if (repeats) item = item.substr(0, star);
    for (int64_t left = repeats.value_or(1); left > 0; --left) {
      if (items.size() >= std::min(shapes.size(), kMostRepeats)) return bareAbstract();
      items.push_back(readNestedType(item, shapes[items.size()], depth + 1));
    }
  }
  return items.size() == shapes.size() ? tupleAbstract(std::move(items)) : bareAbstract();
}

}  // namespace

Element elementNamed(std::string_view text) {
  if (consume(text, "Tensor")) text = unwrapped(unwrapped(text, '(', ')'), '[', ']');
  const auto number = parseInteger(text.starts_with("I64(") ? unwrapped(text.substr(3), '(', ')') : text);
  const auto* found = std::ranges::find_if(kElements, [&](const ElementSpelling& each) {
    return text == each.element.name || text == each.abbreviation ||
           (each.number != 0 && number == each.number);
  });
  return found == kElements.end() ? Element() : found->element;
}

AbstractRef readConstant(std::string_view text) { return readNestedConstant(text, 0); }

AbstractRef readStatedType(std::string_view text) {
  const auto parts = splitList(text, Quoting::None);
  if (parts.empty() || parts.size() > 2) return bareAbstract();
  return readNestedType(parts[0], parts.size() > 1 ? parts[1] : "", 0);
}

std::vector<Shape> readShapes(std::string_view text) {
  std::vector<Shape> shapes;
  if (!text.starts_with('(') && !text.starts_with('[')) return shapes;
  for (const std::string_view part : splitList(text.substr(1, text.size() - 2), Quoting::None)) {
    if (part.empty()) continue;
    const auto shape = part.starts_with('(') || part.starts_with('[') ? parseShape(part) : std::nullopt;
    if (!shape) return {};
    shapes.push_back(*shape);
  }
  return shapes;
}

}  // namespace irnav::mindspore
