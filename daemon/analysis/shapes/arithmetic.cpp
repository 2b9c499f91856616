// The rules of operators that compute: elementwise ones, reductions, products, norms and losses.
#include <algorithm>
#include <map>
#include <utility>

#include "analysis/shapes/families.h"

namespace irnav::families {
namespace {

size_t channelAxis(const Application& op) {
  if (op.input().size() < 2) undecided();
  return op.flag(Setting::ChannelsLast) ? op.input().size() - 1 : 1;
}

Shape asMatrices(Shape shape, bool transposed) {
  if (transposed && shape.size() >= 2) std::swap(shape[shape.size() - 2], shape.back());
  return shape;
}

void requireSameElement(const Abstract& left, const Abstract& right) {
  // A product of quantised weights mixes integers with reals on purpose.
  const bool real = left.element.kind == Element::Kind::Real && right.element.kind == Element::Kind::Real;
  if (!real || left.element == right.element) return;
  RuleEnded ended;
  ended.misfit = {Misfit::Kind::Element, left.shape, right.shape, 0, 0, left.element, right.element};
  throw std::move(ended);
}

}  // namespace

Shape like(const Application& op) {
  const Abstract& input = op.value(Setting::Input);
  for (const SettingPlace& place : op.op().settings) {
    if (place.setting != Setting::Twin) continue;
    const Abstract& twin = op.operand(place.slot);
    if (!input.isTensor() || !twin.isTensor() || !shapesDiffer(input.shape, twin.shape)) continue;
    // A scalar and a vector of one element stand in for each other.
    if (elementCount(input.shape) != 1 || elementCount(twin.shape) != 1)
      misfit(Misfit::Kind::Unequal, input.shape, twin.shape);
  }
  return {};
}

Shape broadcastAll(const Application& op) {
  Shape result;
  bool hasTensor = false;
  for (const AbstractRef& operand : op.operands()) {
    if (operand->is(Abstract::Kind::Nothing) || operand->is(Abstract::Kind::Token)) continue;
    if (operand->isTensor() && !operand->hasRank()) return operand->shape;
    result = broadcast(result, shapeOf(*operand));
    hasTensor = hasTensor || operand->isTensor();
  }
  if (!hasTensor) undecided();
  return result;
}

Shape sum(const Application& op) {
  const Abstract& first = op.operand(0);
  const auto terms = first.isTensor() ? op.operands() : std::span(first.items);
  if (terms.empty()) undecided();
  Shape result = shapeOf(*terms[0]);
  for (const AbstractRef& term : terms) {
    if (shapesDiffer(result, shapeOf(*term))) misfit(Misfit::Kind::Unequal, result, term->shape);
    std::ranges::transform(result, term->shape, result.begin(), std::ranges::max);
  }
  return result;
}

Shape bias(const Application& op) {
  const int64_t size = op.input()[channelAxis(op)];
  if (op.other().size() == 1 && sizesDiffer(size, op.other()[0]))
    misfit(Misfit::Kind::Channels, op.input(), op.other(), size, op.other()[0]);
  return op.input();
}

Shape channels(const Application& op) { return {op.input()[channelAxis(op)]}; }

Shape reduce(const Application& op) {
  const Shape& input = op.input();
  const Shape axes =
      op.value(Setting::Axis).is(Abstract::Kind::Nothing) ? Shape() : op.integers(Setting::Axis);
  if (input.empty() || (axes.empty() && op.flag(Setting::SkipEmpty))) return input;
  std::vector<bool> reduced(input.size(), axes.empty());
  for (const int64_t axis : axes) reduced[axisIn(input, axis)] = true;
  const bool keep = op.flag(Setting::Keep);
  Shape result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (!reduced[axis] || keep) result.push_back(reduced[axis] ? 1 : input[axis]);
  }
  return result;
}

Shape matMul(const Application& op) {
  const Shape left = asMatrices(op.input(), op.integer(Setting::TransposeInput) != 0);
  const Shape right = asMatrices(op.other(), op.integer(Setting::TransposeOther) != 0);
  if (left.empty() || right.empty()) undecided();
  // A vector counts as one row on the left and as one column on the right, and leaves no axis.
  const size_t leftBatch = left.size() - std::min<size_t>(left.size(), 2);
  const size_t rightBatch = right.size() - std::min<size_t>(right.size(), 2);
  if (sizesDiffer(left.back(), right[rightBatch]))
    misfit(Misfit::Kind::Contraction, op.input(), op.other(), left.back(), right[rightBatch]);
  requireSameElement(op.value(Setting::Input), op.value(Setting::Other));
  return broadcast(axesBetween(left, 0, leftBatch), axesBetween(right, 0, rightBatch)) +
         axesBetween(left, leftBatch, left.size() - 1) + axesBetween(right, rightBatch + 1, right.size());
}

Shape outer(const Application& op) { return op.input() + op.other(); }

Shape einsum(const Application& op) {
  const std::vector<AbstractRef>& terms = op.value(Setting::Value).items;
  const std::vector<AbstractRef>& tensors = op.operand(0).items;
  if (terms.size() != tensors.size() + 1) undecided();
  std::map<int64_t, Shape> sizesOfLabel;
  for (size_t at = 0; at < tensors.size(); ++at) {
    const Shape& shape = shapeOf(*tensors[at]);
    size_t axis = 0;
    for (const AbstractRef& item : terms[at]->items) {
      const int64_t label = item->integer.value_or(0);
      const size_t end = axis + (label < 0 ? shape.size() + 1 - terms[at]->items.size() : 1);
      sizesOfLabel[label] = broadcast(sizesOfLabel[label], axesBetween(shape, std::exchange(axis, end), end));
    }
    if (axis != shape.size()) undecided();
  }
  Shape result;
  for (const AbstractRef& item : terms.back()->items)
    result = result + sizesOfLabel[item->integer.value_or(0)];
  return result;
}

Shape recurrent(const Application& op) {
  if (op.input().size() != 3 || op.other().size() != 3) undecided();
  return {op.input()[0], op.input()[1], sizeProduct(op.other()[2], op.flag(Setting::BothWays) ? 2 : 1)};
}

Shape statistics(const Application& op) {
  Shape result = op.input();
  // Without an axis, the other operand is a scale that covers the normalised axes.
  const size_t covered = op.has(Setting::Axis)    ? result.size() - op.axis(result)
                         : op.has(Setting::Sizes) ? op.sizes(Setting::Sizes).size()
                                                  : op.other().size();
  if (covered > result.size()) undecided();
  std::fill(result.end() - static_cast<ptrdiff_t>(covered), result.end(), 1);
  return result;
}

Shape groupStatistics(const Application& op) {
  sizeQuotient(op.input(), op.input()[channelAxis(op)], op.integer(Setting::Groups));
  return {op.input()[0], op.integer(Setting::Groups)};
}

Shape loss(const Application& op) {
  Shape each = op.input();
  if (op.has(Setting::Axis)) {
    each.erase(each.begin() + static_cast<ptrdiff_t>(each.size() == 1 ? 0 : op.axis(each)));
    if (!each.empty() && !op.other().empty() && sizesDiffer(each[0], op.other()[0]))
      misfit(Misfit::Kind::Unequal, op.input(), op.other());
  } else {
    each = broadcast(each, op.other());
  }
  return op.integer(Setting::Reduced) != 0 ? Shape() : each;
}

Shape attention(const Application& op) {
  const Shape& query = op.input();
  // Values of another width than the queries make a result that is not like the input.
  if (query.size() == 4 && op.other().size() == 4 && query.back() != op.other().back()) undecided();
  return Shape{query[op.axis(query)], op.integer(Setting::Count), query[op.axis(query, Setting::OtherAxis)]} +
         op.sizes(Setting::Sizes);
}

}  // namespace irnav::families
