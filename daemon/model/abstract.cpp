#include "model/abstract.h"

#include <array>

namespace irnav {

const AbstractRef& bareAbstract(Abstract::Kind kind) {
  static const auto kBare = [] {
    std::array<AbstractRef, static_cast<size_t>(Abstract::Kind::Pending) + 1> all;
    for (size_t at = 0; at < all.size(); ++at)
      all[at] = std::make_shared<Abstract>(Abstract{.kind = static_cast<Abstract::Kind>(at)});
    return all;
  }();
  return kBare[static_cast<size_t>(kind)];
}

AbstractRef tensorAbstract(Element element, Shape shape) {
  return std::make_shared<Abstract>(
      Abstract{.kind = Abstract::Kind::Tensor, .element = element, .shape = std::move(shape)});
}

AbstractRef integerAbstract(std::optional<int64_t> value) {
  return std::make_shared<Abstract>(Abstract{.kind = Abstract::Kind::Scalar, .integer = value});
}

AbstractRef tupleAbstract(std::vector<AbstractRef> items) {
  return std::make_shared<Abstract>(Abstract{.kind = Abstract::Kind::Tuple, .items = std::move(items)});
}

std::optional<int64_t> elementCount(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0 || __builtin_mul_overflow(count, size, &count)) return std::nullopt;
  }
  return count;
}

std::optional<int64_t> byteCount(const Abstract& value) {
  if (value.is(Abstract::Kind::Tuple)) {
    int64_t sum = 0;
    for (const AbstractRef& item : value.items) {
      const auto bytes = item->isTensor() ? byteCount(*item) : std::nullopt;
      if (!bytes || __builtin_add_overflow(sum, *bytes, &sum)) return std::nullopt;
    }
    return sum;
  }
  const auto count = elementCount(value.shape);
  int64_t bits = 0;
  if (!value.isTensor() || !value.element.known() || !count ||
      __builtin_mul_overflow(*count, value.element.bits, &bits))
    return std::nullopt;
  return bits / 8 + (bits % 8 == 0 ? 0 : 1);
}

}  // namespace irnav
