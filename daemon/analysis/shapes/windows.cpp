// The rules of operators that slide a window over an image, or resize it. The spatial axes are those after
// the batch and the channels.
#include <algorithm>
#include <cmath>

#include "analysis/shapes/families.h"

namespace irnav::families {
namespace {

// Rules work with the channels first, and put them back afterwards.
Shape channelsFirst(const Application& op, Shape shape) {
  if (op.flag(Setting::ChannelsLast) && shape.size() > 2)
    std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
  return shape;
}

Shape channelsAsGiven(const Application& op, Shape shape) {
  if (op.flag(Setting::ChannelsLast) && shape.size() > 2)
    std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
  return shape;
}

// One number for each spatial axis. A setting gives one for all, or one for each, or one for every axis.
Shape perAxis(const Application& op, Setting setting, size_t axes, const Shape& otherwise) {
  Shape given = op.has(setting) ? op.integers(setting) : Shape();
  if (given.empty()) given = otherwise;
  if (given.size() == 1) given.resize(axes, given[0]);
  if (given.size() == axes + 2 && given[1] != 1) given = channelsFirst(op, given);
  if (given.size() < axes) undecided();
  return axesBetween(given, given.size() - axes, given.size());
}

// Of both sides together.
Shape totalPadding(const Application& op, size_t axes) {
  const Shape given = op.has(Setting::Padding) ? op.integers(Setting::Padding) : Shape();
  const bool bySide = given.size() == 2 * axes;
  const Shape even = bySide ? Shape() : perAxis(op, Setting::Padding, axes, {0});
  Shape total(axes);
  for (size_t axis = 0; axis < axes; ++axis)
    total[axis] = bySide ? given[2 * axis] + given[2 * axis + 1] : 2 * even[axis];
  return total;
}

int64_t reachOf(int64_t kernel, int64_t dilation) {
  if (kernel <= 0 || dilation <= 0) undecided();
  return sizeSum(sizeProduct(kernel - 1, dilation), 1);
}

// How many places the window takes along each of the last axes.
Shape placesOf(const Application& op, const Shape& input, const Shape& kernel, const Shape& usualStride) {
  const size_t axes = kernel.size();
  if (axes > input.size()) undecided();
  const auto mode = static_cast<PadMode>(op.integer(Setting::PadMode, 0));
  const Shape stride = perAxis(op, Setting::Stride, axes, usualStride);
  const Shape dilation = perAxis(op, Setting::Dilation, axes, {1});
  const Shape padding = mode == PadMode::Explicit ? totalPadding(op, axes) : Shape(axes, 0);
  Shape places = axesBetween(input, input.size() - axes, input.size());
  for (size_t axis = 0; axis < axes; ++axis) {
    const int64_t size = places[axis];
    const int64_t reach = mode == PadMode::Same ? 1 : reachOf(kernel[axis], dilation[axis]);
    const int64_t padded = sizeSum(size, padding[axis]);
    if (stride[axis] <= 0 || reach < 0) undecided();
    if (size < 0) continue;
    const bool roundUp = op.flag(Setting::RoundUp) && mode != PadMode::Same;
    const int64_t room = padded - reach + (roundUp ? stride[axis] - 1 : 0);
    if (room < 0) misfit(Misfit::Kind::Bounds, op.input(), kernel, padded, reach);
    places[axis] = room / stride[axis] + 1;
    // A last window that would start in the padding is left out.
    if (roundUp && (places[axis] - 1) * stride[axis] >= size + padding[axis] / 2) --places[axis];
  }
  return places;
}

// The sizes from which a convolution would give the input's.
Shape spreadOf(const Application& op, const Shape& input, const Shape& kernel) {
  const size_t axes = kernel.size();
  const auto mode = static_cast<PadMode>(op.integer(Setting::PadMode, 0));
  const Shape stride = perAxis(op, Setting::Stride, axes, {1});
  const Shape dilation = perAxis(op, Setting::Dilation, axes, {1});
  const Shape extra = perAxis(op, Setting::OutputPadding, axes, {0});
  const Shape padding = mode == PadMode::Explicit ? totalPadding(op, axes) : Shape(axes, 0);
  Shape sizes = axesBetween(input, input.size() - axes, input.size());
  for (size_t axis = 0; axis < axes; ++axis) {
    const int64_t reach = mode == PadMode::Same ? stride[axis] : reachOf(kernel[axis], dilation[axis]);
    sizes[axis] = sizeSum(sizeProduct(sizes[axis] - 1, stride[axis]), reach + extra[axis] - padding[axis]);
  }
  return sizes;
}

}  // namespace

Shape convolution(const Application& op) {
  const Shape input = channelsFirst(op, op.input());
  const Shape weight = channelsFirst(op, op.other());
  // The input may lack the batch axis.
  if (weight.size() < 3 || (input.size() != weight.size() && input.size() + 1 != weight.size())) undecided();
  const Shape kernel = axesBetween(weight, 2, weight.size());
  const size_t channelsAt = input.size() - kernel.size() - 1;
  const int64_t groups = op.integer(Setting::Groups, 1);
  const bool transposed = op.flag(Setting::Transposed);
  const int64_t taken = transposed ? weight[0] : sizeProduct(weight[1], groups);
  if (sizesDiffer(input[channelsAt], taken))
    misfit(Misfit::Kind::Channels, op.input(), op.other(), input[channelsAt], taken);
  const int64_t made = transposed ? sizeProduct(weight[1], groups) : weight[0];
  return channelsAsGiven(op,
                         axesBetween(input, 0, channelsAt) + Shape{made} +
                             (transposed ? spreadOf(op, input, kernel) : placesOf(op, input, kernel, {1})));
}

Shape pool(const Application& op) {
  const Shape input = channelsFirst(op, op.input());
  const Shape kernel = perAxis(op, Setting::Kernel, op.integer(Setting::Count), {});
  const Shape places = placesOf(op, input, kernel, kernel);
  return channelsAsGiven(op, axesBetween(input, 0, input.size() - places.size()) + places);
}

Shape patches(const Application& op) {
  const Shape& input = op.input();
  if (input.size() < 3) undecided();
  const Shape kernel = perAxis(op, Setting::Kernel, 2, {});
  const size_t channelsAt = input.size() - 3;
  return axesBetween(input, 0, channelsAt) +
         Shape{elementCount(kernel + Shape{input[channelsAt]}).value_or(kUnknownSize),
               elementCount(placesOf(op, input, kernel, {1})).value_or(kUnknownSize)};
}

Shape resize(const Application& op) {
  Shape result = op.input();
  if (op.has(Setting::Sizes)) {
    const Shape sizes = op.integers(Setting::Sizes);
    if (sizes.size() > result.size()) undecided();
    // A negative size keeps the input's.
    std::transform(sizes.rbegin(), sizes.rend(), result.rbegin(), result.rbegin(),
                   [](int64_t wanted, int64_t size) { return wanted < 0 ? size : wanted; });
    return result;
  }
  const auto& scales = op.value(Setting::Scales).items;
  if (scales.empty() || scales.size() > result.size()) undecided();
  std::transform(scales.rbegin(), scales.rend(), result.rbegin(), result.rbegin(),
                 [](const AbstractRef& scale, int64_t size) {
                   const double scaled = static_cast<double>(size) * scale->real.value_or(-1);
                   return size >= 0 && scaled >= 0 && scaled < 1e15 ? static_cast<int64_t>(scaled)
                                                                    : kUnknownSize;
                 });
  return result;
}

Shape sample(const Application& op) {
  return axesBetween(op.input(), 0, 2) + axesBetween(op.other(), 1, op.other().size() - 1);
}

Shape depthToSpace(const Application& op) {
  const Shape& input = op.input();
  const int64_t block = op.integer(Setting::Count);
  if (input.size() < 3) undecided();
  const size_t at = input.size() - 3;
  return axesBetween(input, 0, at) + Shape{sizeQuotient(input, input[at], block * block),
                                           sizeProduct(input[at + 1], block),
                                           sizeProduct(input[at + 2], block)};
}

Shape spaceToDepth(const Application& op) {
  const Shape& input = op.input();
  const int64_t block = op.integer(Setting::Count);
  if (input.size() < 3) undecided();
  const size_t at = input.size() - 3;
  return axesBetween(input, 0, at) + Shape{sizeProduct(input[at], block * block),
                                           sizeQuotient(input, input[at + 1], block),
                                           sizeQuotient(input, input[at + 2], block)};
}

}  // namespace irnav::families
