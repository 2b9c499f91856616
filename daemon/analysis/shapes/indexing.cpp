// The rules of operators that take parts of a tensor: splits, slices and lookups.
#include <algorithm>
#include <cmath>

#include "analysis/shapes/families.h"

namespace irnav::families {
namespace {

constexpr int64_t kMostPieces = 4096;

std::vector<Shape> piecesOf(const Application& op, const Shape& sizes) {
  const size_t axis = op.axis(op.input());
  std::vector<Shape> pieces(sizes.size(), op.input());
  for (size_t at = 0; at < sizes.size(); ++at) pieces[at][axis] = sizes[at];
  return pieces;
}

int64_t splitLength(const Application& op) { return op.input()[op.axis(op.input())]; }

// The last piece takes what is left.
std::vector<Shape> piecesOfSize(const Application& op, int64_t size) {
  const int64_t length = splitLength(op);
  if (length <= 0 || size <= 0 || length / size > kMostPieces) undecided();
  Shape sizes(length / size, size);
  if (length % size != 0) sizes.push_back(length % size);
  return piecesOf(op, sizes);
}

int64_t stepsBetween(int64_t begin, int64_t end, int64_t step) {
  if (step == 0) undecided();
  return std::max<int64_t>(0, (end - begin + step - (step > 0 ? 1 : -1)) / step);
}

// As Python slices a list.
int64_t sliceLength(int64_t size, std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step) {
  if (size < 0) return kUnknownSize;
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = lowest + size;
  const auto place = [&](int64_t bound) {
    return std::clamp(bound < 0 ? bound + size : bound, lowest, highest);
  };
  return stepsBetween(begin ? place(*begin) : (step > 0 ? lowest : highest),
                      end ? place(*end) : (step > 0 ? highest : lowest), step);
}

double realOf(const Abstract& value) {
  if (!value.integer && !value.real) undecided();
  return value.integer ? static_cast<double>(*value.integer) : value.real.value_or(0);
}

}  // namespace

std::vector<Shape> unstack(const Application& op) {
  Shape piece = op.input();
  const int64_t count = splitLength(op);
  if (count < 0 || count > kMostPieces) undecided();
  piece.erase(piece.begin() + static_cast<ptrdiff_t>(op.axis(piece)));
  std::vector<Shape> pieces(count, piece);
  return pieces;
}

std::vector<Shape> splitEvenly(const Application& op) {
  const int64_t count = op.integer(Setting::Count);
  const int64_t size = sizeQuotient(op.input(), splitLength(op), count);
  if (count > kMostPieces) undecided();
  return piecesOf(op, Shape(count, size));
}

std::vector<Shape> splitBySize(const Application& op) {
  if (op.value(Setting::Sizes).integer) return piecesOfSize(op, op.integer(Setting::Sizes));
  const Shape sizes = op.sizes(Setting::Sizes);
  int64_t total = 0;
  for (const int64_t size : sizes) total = size < 0 ? kUnknownSize : sizeSum(total, size);
  if (sizesDiffer(total, splitLength(op)))
    misfit(Misfit::Kind::ElementCount, op.input(), sizes, splitLength(op), total);
  return piecesOf(op, sizes);
}

std::vector<Shape> chunk(const Application& op) {
  return piecesOfSize(op, stepsBetween(0, splitLength(op), op.integer(Setting::Count)));
}

Shape range(const Application& op) {
  constexpr double kLongest = 1e15;
  const double steps =
      (realOf(op.value(Setting::End)) - realOf(op.value(Setting::Begin))) / realOf(op.value(Setting::Step));
  // A dump prints reals rounded, so a count that is nearly whole could be either of two.
  const bool exact = op.value(Setting::Step).integer || steps == std::round(steps) ||
                     std::abs(steps - std::round(steps)) > 1e-3;
  if (!std::isfinite(steps) || steps > kLongest || !exact) undecided();
  return {static_cast<int64_t>(std::ceil(std::max(steps, 0.0)))};
}

Shape stridedSlice(const Application& op) {
  const Shape& input = op.input();
  const Shape begins = op.integers(Setting::Begin);
  const Shape ends = op.integers(Setting::End);
  const Shape steps = op.integers(Setting::Step);
  constexpr size_t kMaskBits = 31;
  if (begins.size() != ends.size() || begins.size() != steps.size() || begins.size() > kMaskBits) undecided();
  const auto marked = [&](Setting mask, size_t at) { return ((op.integer(mask, 0) >> at) & 1) != 0; };
  Shape result;
  size_t axis = 0;
  for (size_t at = 0; at < begins.size(); ++at) {
    if (marked(Setting::EllipsisMask, at)) {
      size_t later = 0;
      for (size_t next = at + 1; next < begins.size(); ++next)
        later += marked(Setting::NewAxisMask, next) ? 0 : 1;
      for (; axis + later < input.size(); ++axis) result.push_back(input[axis]);
    } else if (marked(Setting::NewAxisMask, at)) {
      result.push_back(1);
    } else if (axis >= input.size()) {
      undecided();
    } else if (const int64_t size = input[axis++]; !marked(Setting::ShrinkMask, at)) {
      result.push_back(
          sliceLength(size, marked(Setting::BeginMask, at) ? std::nullopt : std::optional(begins[at]),
                      marked(Setting::EndMask, at) ? std::nullopt : std::optional(ends[at]), steps[at]));
    }
  }
  return result + axesBetween(input, axis, input.size());
}

Shape slice(const Application& op) {
  const Shape& input = op.input();
  const Shape begins = op.integers(Setting::Begin);
  Shape result = op.integers(Setting::Sizes);
  if (begins.size() != input.size() || result.size() != input.size()) undecided();
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (result[axis] < 0) result[axis] = sizeSum(input[axis], -begins[axis]);
    const int64_t end = sizeSum(result[axis], begins[axis]);
    if (input[axis] >= 0 && end > input[axis]) misfit(Misfit::Kind::Bounds, input, result, input[axis], end);
  }
  return result;
}

Shape sliceAxis(const Application& op) {
  Shape result = op.input();
  int64_t& size = result[op.axis(result)];
  size = sliceLength(size, op.integer(Setting::Begin), op.integer(Setting::End), op.integer(Setting::Step));
  return result;
}

Shape resizeAxis(const Application& op) {
  Shape result = op.input();
  int64_t& size = result[op.axis(result)];
  const Shape wanted = op.sizes(Setting::Count);
  if (wanted.size() != 1) undecided();
  if (size >= 0 && wanted[0] > size) misfit(Misfit::Kind::Bounds, op.input(), {}, size, wanted[0]);
  size = wanted[0];
  return result;
}

Shape gather(const Application& op) {
  const Shape& input = op.input();
  const Shape& indices = op.other();
  const size_t axis = op.axis(input);
  const int64_t shared = op.integer(Setting::BatchAxes, 0);
  const auto first = static_cast<size_t>(shared < 0 ? shared + std::ssize(indices) : shared);
  return axesBetween(input, 0, axis) + axesBetween(indices, first, indices.size()) +
         axesBetween(input, axis + 1, input.size());
}

Shape gatherPoints(const Application& op) {
  const Shape& points = op.other();
  if (points.empty() || points.back() < 0) undecided();
  return axesBetween(points, 0, points.size() - 1) +
         axesBetween(op.input(), points.back(), op.input().size());
}

Shape index(const Application& op) {
  const Shape& input = op.input();
  const Abstract& indices = op.value(Setting::Other);
  if (!indices.is(Abstract::Kind::Tuple) || indices.items.size() > input.size()) undecided();
  Shape picked;
  Shape kept;
  std::vector<size_t> indexed;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const Abstract* own = axis < indices.items.size() ? indices.items[axis].get() : nullptr;
    // A tensor without elements holds the place of an axis that is taken whole.
    if (own == nullptr || own->is(Abstract::Kind::Nothing) ||
        (own->shape.size() > 1 && elementCount(own->shape) == 0)) {
      kept.push_back(input[axis]);
      continue;
    }
    if (own->element.kind != Element::Kind::Signed || elementCount(own->shape) == 0) undecided();
    picked = broadcast(picked, shapeOf(*own));
    indexed.push_back(axis);
  }
  if (indexed.empty()) undecided();
  // As in NumPy, the picked axes go first unless the indexed ones are neighbours.
  const size_t at = indexed.back() - indexed.front() + 1 == indexed.size() ? indexed.front() : 0;
  return axesBetween(kept, 0, at) + picked + axesBetween(kept, at, kept.size());
}

Shape oneHot(const Application& op) {
  const Shape& input = op.input();
  const size_t axis = op.axis(input + Shape{1});
  return axesBetween(input, 0, axis) + op.sizes(Setting::Count) + axesBetween(input, axis, input.size());
}

Shape segments(const Application& op) {
  const Shape leading = axesBetween(op.input(), 0, op.other().size());
  if (shapesDiffer(leading, op.other())) misfit(Misfit::Kind::Unequal, op.input(), op.other());
  return op.sizes(Setting::Count) + axesBetween(op.input(), leading.size(), op.input().size());
}

Shape coordinates(const Application& op) { return {kUnknownSize, std::ssize(op.input())}; }

}  // namespace irnav::families
