// The rules of operators that make tensors or rearrange them, on one rank or between ranks.
#include <algorithm>

#include "analysis/shapes/families.h"

namespace irnav::families {
namespace {

// The tensors in a tuple, or else all operands that are tensors.
std::vector<Shape> partsOf(const Application& op) {
  const Abstract& first = op.operand(0);
  std::vector<Shape> parts;
  for (const AbstractRef& part : first.isTensor() ? op.operands() : std::span(first.items)) {
    if (!first.isTensor() || !part->is(Abstract::Kind::Scalar)) parts.push_back(shapeOf(*part));
  }
  if (parts.empty()) undecided();
  return parts;
}

Shape withAxisAt(Shape shape, int64_t axis, int64_t size) {
  shape.push_back(size);
  std::rotate(shape.begin() + static_cast<ptrdiff_t>(axisIn(shape, axis)), shape.end() - 1, shape.end());
  return shape;
}

Shape paddedBy(const Application& op, int64_t sign) {
  Shape result = op.input();
  const Abstract& given = op.value(Setting::Padding);
  const bool nested = !given.items.empty() && given.items[0]->is(Abstract::Kind::Tuple);
  const Shape padding = op.integers(Setting::Padding);
  if (padding.size() % 2 != 0 || padding.size() / 2 > result.size()) undecided();
  for (size_t pair = 0; pair < padding.size() / 2; ++pair) {
    int64_t& size = result[nested ? pair : result.size() - 1 - pair];
    size = sizeSum(size, sign * (padding[2 * pair] + padding[2 * pair + 1]));
  }
  return result;
}

}  // namespace

Shape filled(const Application& op) { return op.sizes(Setting::Sizes); }

Shape matrix(const Application& op) {
  const Shape rows = op.sizes(Setting::Count);
  return op.has(Setting::End) ? rows + op.sizes(Setting::End) : rows;
}

Shape fromNumbers(const Application& op) {
  const Abstract& numbers = op.operand(0);
  if (numbers.is(Abstract::Kind::Scalar)) return {};
  const auto isNumber = [](const AbstractRef& item) { return item->is(Abstract::Kind::Scalar); };
  if (!numbers.is(Abstract::Kind::Tuple) || !std::ranges::all_of(numbers.items, isNumber)) undecided();
  return {std::ssize(numbers.items)};
}

Shape reshape(const Application& op) {
  Shape result = op.sizes(Setting::Sizes);
  if (!op.operand(0).isTensor()) return result;
  const auto count = elementCount(op.operand(0).shape);
  Shape fixed = result;
  const size_t open = std::erase(fixed, kUnknownSize);
  const auto taken = elementCount(fixed);
  if (!count || !taken || open > 1 || (open == 1 && *taken == 0)) return result;
  if (open == 0 ? *count != *taken : *count % *taken != 0)
    misfit(Misfit::Kind::ElementCount, op.input(), result, *count, *taken);
  if (open == 1) *std::ranges::find(result, kUnknownSize) = *count / *taken;
  return result;
}

Shape flatten(const Application& op) {
  const Shape& input = op.input();
  if (input.size() < 2) undecided();
  const size_t first = op.axis(input);
  const size_t end = op.axis(input, Setting::OtherAxis) + 1;
  const int64_t merged = elementCount(axesBetween(input, first, end)).value_or(kUnknownSize);
  return axesBetween(input, 0, first) + Shape{merged} + axesBetween(input, end, input.size());
}

Shape insertAxis(const Application& op) { return withAxisAt(op.input(), op.integer(Setting::Axis), 1); }

Shape squeeze(const Application& op) {
  const Shape& input = op.input();
  const Shape axes = op.has(Setting::Axis) ? op.integers(Setting::Axis) : Shape();
  std::vector<bool> named(input.size(), axes.empty());
  for (const int64_t axis : axes) named[axisIn(input, axis)] = true;
  Shape result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (named[axis] && input[axis] < 0) undecided();
    if (!named[axis] || input[axis] != 1) result.push_back(input[axis]);
  }
  return result;
}

Shape permute(const Application& op) {
  const Shape& input = op.input();
  // Without an order, the axes are reversed.
  if (op.value(Setting::Axis).is(Abstract::Kind::Nothing)) return {input.rbegin(), input.rend()};
  Shape result;
  for (const int64_t axis : op.integers(Setting::Axis)) result.push_back(input[axisIn(input, axis)]);
  if (result.size() != input.size()) undecided();
  return result;
}

Shape swapAxes(const Application& op) {
  Shape result = op.input();
  std::swap(result[op.axis(result)], result[op.axis(result, Setting::OtherAxis)]);
  return result;
}

Shape diagonal(const Application& op) {
  const Shape& input = op.input();
  const size_t rows = op.axis(input);
  const size_t columns = op.axis(input, Setting::OtherAxis);
  const int64_t offset = op.integer(Setting::Begin);
  if (input[rows] < 0 || input[columns] < 0) undecided();
  Shape result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (axis != rows && axis != columns) result.push_back(input[axis]);
  }
  const int64_t length =
      std::min(input[rows] + std::min<int64_t>(offset, 0), input[columns] - std::max<int64_t>(offset, 0));
  return result + Shape{std::max<int64_t>(length, 0)};
}

Shape expand(const Application& op) {
  const Shape& input = op.input();
  Shape result = op.integers(Setting::Sizes);
  if (result.size() < input.size()) misfit(Misfit::Kind::Unequal, input, result);
  for (size_t back = 1; back <= input.size(); ++back) {
    const int64_t from = input[input.size() - back];
    int64_t& to = result[result.size() - back];
    if (from != 1 && sizesDiffer(from, to)) misfit(Misfit::Kind::Broadcast, input, result, from, to);
    if (to < 0) to = from;
  }
  if (std::ranges::any_of(result, [](int64_t size) { return size < kUnknownSize; })) undecided();
  return result;
}

Shape tile(const Application& op) {
  const Shape times = op.sizes(Setting::Sizes);
  Shape result = Shape(times.size() - std::min(times.size(), op.input().size()), 1) + op.input();
  std::transform(times.rbegin(), times.rend(), result.rbegin(), result.rbegin(), sizeProduct);
  return result;
}

Shape stretch(const Application& op) {
  const bool flat = !op.has(Setting::Axis);
  Shape result = flat ? Shape{elementCount(op.input()).value_or(kUnknownSize)} : op.input();
  int64_t& size = result[flat ? 0 : op.axis(result)];
  size =
      sizeQuotient(op.input(), sizeProduct(size, op.integer(Setting::Count)), op.integer(Setting::Groups, 1));
  return result;
}

Shape concat(const Application& op) {
  std::vector<Shape> parts = partsOf(op);
  // An empty vector may be joined to anything.
  if (std::erase(parts, Shape{0}) > 0 && parts.empty()) return {0};
  Shape result = parts[0];
  const size_t joined = op.axis(result);
  for (const Shape& part : std::span(parts).subspan(1)) {
    if (part.size() != result.size()) misfit(Misfit::Kind::Unequal, parts[0], part);
    for (size_t axis = 0; axis < part.size(); ++axis) {
      if (axis == joined) {
        result[axis] = part[axis] < 0 ? kUnknownSize : sizeSum(result[axis], part[axis]);
      } else if (sizesDiffer(result[axis], part[axis])) {
        misfit(Misfit::Kind::Concatenation, parts[0], part, result[axis], part[axis]);
      } else {
        result[axis] = std::max(result[axis], part[axis]);
      }
    }
  }
  return result;
}

Shape stack(const Application& op) {
  const std::vector<Shape> parts = partsOf(op);
  for (const Shape& part : parts) {
    if (shapesDiffer(parts[0], part)) misfit(Misfit::Kind::Unequal, parts[0], part);
  }
  return withAxisAt(parts[0], op.integer(Setting::Axis), std::ssize(parts));
}

Shape pad(const Application& op) { return paddedBy(op, 1); }
Shape crop(const Application& op) { return paddedBy(op, -1); }

Shape gatherRanks(const Application& op) {
  Shape result = op.input();
  int64_t& first = result[axisIn(result, 0)];
  first = sizeProduct(first, op.integer(Setting::Count));
  return result;
}

Shape scatterRanks(const Application& op) {
  Shape result = op.input();
  int64_t& first = result[axisIn(result, 0)];
  first = sizeQuotient(op.input(), first, op.integer(Setting::Count));
  return result;
}

Shape exchangeRanks(const Application& op) {
  Shape result = op.input();
  const int64_t ranks = op.integer(Setting::Count);
  int64_t& split = result[op.axis(result)];
  split = sizeQuotient(op.input(), split, ranks);
  int64_t& joined = result[op.axis(result, Setting::OtherAxis)];
  joined = sizeProduct(joined, ranks);
  return result;
}

}  // namespace irnav::families
