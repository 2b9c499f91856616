#include "analysis/shapes/application.h"

#include <algorithm>

namespace irnav {
namespace {

// No real size comes near this, and rules may add and multiply two numbers below it without overflow.
constexpr int64_t kLargestSetting = int64_t{1} << 31;

// A slice's bound may be the largest integer, which means the same as any other beyond the end.
bool mayBeHuge(Setting setting) { return setting == Setting::Begin || setting == Setting::End; }

int64_t boundedSetting(Setting setting, int64_t number) {
  if (mayBeHuge(setting)) return std::clamp(number, INT64_MIN / 4, INT64_MAX / 4);
  if (setting != Setting::Sizes && (number >= kLargestSetting || number <= -kLargestSetting)) undecided();
  return number;
}

void appendNumbers(const Abstract& value, Setting setting, bool mayBeUnknown, Shape& numbers) {
  if (value.integer) {
    numbers.push_back(boundedSetting(setting, *value.integer));
  } else if (value.is(Abstract::Kind::Tuple) || !value.items.empty()) {
    for (const AbstractRef& item : value.items) appendNumbers(*item, setting, mayBeUnknown, numbers);
  } else if (mayBeUnknown && value.is(Abstract::Kind::Scalar)) {
    numbers.push_back(kUnknownSize);
  } else if (!value.isTensor() || value.shape != Shape{0}) {
    undecided();
  }
}

}  // namespace

void undecided() { throw RuleEnded(); }

void misfit(Misfit::Kind kind, const Shape& left, const Shape& right, int64_t leftSize, int64_t rightSize) {
  RuleEnded ended;
  ended.misfit = {kind, left, right, leftSize, rightSize};
  throw std::move(ended);
}

const Abstract& Application::operand(uint32_t slot) const {
  if (slot >= operands_.size()) undecided();
  return *operands_[slot];
}

const Abstract* Application::find(Setting setting) const {
  const auto place = std::ranges::find(op_.settings, setting, &SettingPlace::setting);
  if (place == op_.settings.end()) return nullptr;
  return place->constant ? place->constant.get() : &operand(place->slot);
}

const Abstract& Application::value(Setting setting) const {
  if (const Abstract* found = find(setting)) return *found;
  if (setting != Setting::Input && setting != Setting::Other) undecided();
  return operand(setting == Setting::Input ? 0 : 1);
}

const Shape& Application::input() const { return shapeOf(value(Setting::Input)); }
const Shape& Application::other() const { return shapeOf(value(Setting::Other)); }

bool Application::has(Setting setting) const {
  const Abstract* found = find(setting);
  return found != nullptr && !found->is(Abstract::Kind::Nothing);
}

int64_t Application::integer(Setting setting) const {
  const Shape numbers = integers(setting);
  if (numbers.size() != 1) undecided();
  return numbers[0];
}

int64_t Application::integer(Setting setting, int64_t otherwise) const {
  return has(setting) ? integer(setting) : otherwise;
}

Shape Application::integers(Setting setting) const {
  Shape numbers;
  appendNumbers(value(setting), setting, false, numbers);
  return numbers;
}

Shape Application::sizes(Setting setting) const {
  Shape numbers;
  appendNumbers(value(setting), setting, true, numbers);
  if (std::ranges::any_of(numbers, [](int64_t size) { return size < kUnknownSize; })) undecided();
  return numbers;
}

size_t Application::axis(const Shape& shape, Setting setting) const {
  return axisIn(shape, integer(setting));
}

const Shape& shapeOf(const Abstract& value) {
  if (!value.hasRank() && !value.is(Abstract::Kind::Scalar)) undecided();
  return value.shape;
}

size_t axisIn(const Shape& shape, int64_t axis) {
  const int64_t rank = std::ssize(shape);
  // Many operators let a scalar stand for a vector of one.
  if (rank == 0) undecided();
  if (axis < -rank || axis >= rank) misfit(Misfit::Kind::Axis, shape, {}, axis);
  return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

int64_t sizeSum(int64_t a, int64_t b) {
  int64_t sum = 0;
  return a < 0 || __builtin_add_overflow(a, b, &sum) || sum < 0 ? kUnknownSize : sum;
}

int64_t sizeProduct(int64_t a, int64_t b) { return elementCount({a, b}).value_or(kUnknownSize); }

int64_t sizeQuotient(const Shape& shape, int64_t size, int64_t parts) {
  if (parts <= 0) undecided();
  if (size < 0) return kUnknownSize;
  if (size % parts != 0) misfit(Misfit::Kind::Indivisible, shape, {}, size, parts);
  return size / parts;
}

bool shapesDiffer(const Shape& a, const Shape& b) {
  if (a == Shape{kUnknownRank} || b == Shape{kUnknownRank}) return false;
  return !std::ranges::equal(a, b, [](int64_t x, int64_t y) { return !sizesDiffer(x, y); });
}

Shape broadcast(const Shape& a, const Shape& b) {
  Shape result(std::max(a.size(), b.size()));
  for (size_t back = 1; back <= result.size(); ++back) {
    const int64_t x = back <= a.size() ? a[a.size() - back] : 1;
    const int64_t y = back <= b.size() ? b[b.size() - back] : 1;
    if (x != 1 && y != 1 && sizesDiffer(x, y)) misfit(Misfit::Kind::Broadcast, a, b, x, y);
    result[result.size() - back] = x == 1 || (x < 0 && y != 1) ? y : x;
  }
  return result;
}

Shape axesBetween(const Shape& shape, size_t begin, size_t end) {
  if (begin > end || end > shape.size()) undecided();
  return {shape.begin() + static_cast<ptrdiff_t>(begin), shape.begin() + static_cast<ptrdiff_t>(end)};
}

Shape operator+(Shape a, const Shape& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace irnav
