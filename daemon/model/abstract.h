// An abstract is what is known of a value before the program runs: its kind, its element type and shape, and
// the content of a small constant. Abstracts never change, so they are shared.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "model/shape.h"

namespace irnav {

struct Element {
  // In the order of promotion: two elements combine to the later kind.
  enum class Kind : uint8_t { Unknown, Boolean, Unsigned, Signed, Real, Complex };
  Kind kind = Kind::Unknown;
  uint8_t bits = 0;
  std::string_view name;  // as the format spells it; the text is static

  bool known() const { return kind != Kind::Unknown; }
  bool isIntegral() const { return known() && kind < Kind::Real; }
  bool operator==(const Element& other) const { return name == other.name; }
};

struct Abstract;
using AbstractRef = std::shared_ptr<const Abstract>;

struct Abstract {
  enum class Kind : uint8_t {
    Unknown,
    Nothing,  // an optional operand that was left out
    Token,    // only orders side effects
    Scalar,   // a number or a string
    Type,     // names its element
    Tensor,
    Tuple,
    Function,
    Pending,  // the result of a recursive call that is still being worked out
  };
  Kind kind = Kind::Unknown;
  Element element;
  Shape shape;
  std::optional<int64_t> integer;  // of a constant scalar, or a constant tensor without axes
  std::optional<double> real;
  std::vector<AbstractRef> items;  // of a tuple, or of a small constant tensor of integers
  std::vector<uint32_t> closures;  // what a function may be, numbered by whoever evaluates

  bool is(Kind wanted) const { return kind == wanted; }
  bool isTensor() const { return kind == Kind::Tensor; }
  bool hasRank() const { return isTensor() && shape != Shape{kUnknownRank}; }
};

// For the kinds that hold nothing: Unknown, Nothing, Token and Pending.
const AbstractRef& bareAbstract(Abstract::Kind kind = Abstract::Kind::Unknown);
AbstractRef tensorAbstract(Element element, Shape shape);
AbstractRef integerAbstract(std::optional<int64_t> value);
AbstractRef tupleAbstract(std::vector<AbstractRef> items);

// None when a size is unknown, or the product overflows.
std::optional<int64_t> elementCount(const Shape& shape);

// Of a tensor, or of all the tensors in a tuple.
std::optional<int64_t> byteCount(const Abstract& value);

}  // namespace irnav
