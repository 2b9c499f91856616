#include "analysis/tensors/arithmetic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>

#include "model/abstract.h"

namespace irnav {
namespace {

// Values are widened to double in blocks that stay in the first-level cache.
constexpr size_t kBlockValues = 1024;
using Block = std::array<double, kBlockValues>;

// Compiles `loop` once for each instruction set, and runs the widest that the processor has.
#ifdef __x86_64__
template <typename Loop>
[[gnu::target("avx2"), gnu::flatten]] auto withAvx2(const Loop& loop) {
  return loop();
}
#endif
template <typename Loop>
auto vectorised(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return withAvx2(loop);
#endif
  return loop();
}

template <typename Type>
Type loadAt(const char* bytes, size_t index) {
  Type value;
  std::memcpy(&value, bytes + index * sizeof value, sizeof value);
  return value;
}

template <typename Stored, typename Convert = std::identity>
void widenEach(const char* __restrict bytes, size_t count, double* __restrict into, Convert convert = {}) {
  vectorised([=] {
    for (size_t at = 0; at < count; ++at) into[at] = static_cast<double>(convert(loadAt<Stored>(bytes, at)));
  });
}

// Moving the fields into place gives a float that is 2^112 too small, which holds for subnormals too.
constexpr auto kFromHalf = [](uint32_t half) {
  const uint32_t magnitude = (half & 0x7FFFU) << 13;
  const auto scaled = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  const uint32_t special = (half & 0x7C00U) == 0x7C00U ? 0x7F800000U : 0;
  return std::bit_cast<float>(scaled | special | (half & 0x8000U) << 16);
};
constexpr auto kFromBrainHalf = [](uint32_t half) { return std::bit_cast<float>(half << 16); };

// The block of values that starts at `first`.
std::span<const double> widen(Scalar type, std::span<const char> all, size_t first, Block& block) {
  const char* bytes = all.data() + first * bytesOf(type);
  const size_t count = std::min(all.size() / bytesOf(type) - first, block.size());
  double* into = block.data();
  // clang-format off
  switch (type) {
    case Scalar::Int8: widenEach<int8_t>(bytes, count, into); break;
    case Scalar::Int16: widenEach<int16_t>(bytes, count, into); break;
    case Scalar::Int32: widenEach<int32_t>(bytes, count, into); break;
    case Scalar::Int64: widenEach<int64_t>(bytes, count, into); break;
    case Scalar::UInt16: widenEach<uint16_t>(bytes, count, into); break;
    case Scalar::UInt32: widenEach<uint32_t>(bytes, count, into); break;
    case Scalar::UInt64: widenEach<uint64_t>(bytes, count, into); break;
    case Scalar::Float16: widenEach<uint16_t>(bytes, count, into, kFromHalf); break;
    case Scalar::BFloat16: widenEach<uint16_t>(bytes, count, into, kFromBrainHalf); break;
    case Scalar::Float32: widenEach<float>(bytes, count, into); break;
    case Scalar::Float64: widenEach<double>(bytes, count, into); break;
    default: widenEach<uint8_t>(bytes, count, into);
  }
  // clang-format on
  return {into, count};
}

// The exponent bits of each value in eight bytes.
uint64_t exponentBits(Scalar type) {
  if (type == Scalar::Float16) return 0x7C007C007C007C00;
  if (type == Scalar::BFloat16) return 0x7F807F807F807F80;
  return type == Scalar::Float32 ? 0x7F8000007F800000 : 0x7FF0000000000000;
}

struct BlockSums {
  double differences = 0;
  double squares = 0;
  double largest = 0;
};

// A compiler may not reorder a sum of doubles, so the lanes are spelled out.
using Doubles = double __attribute__((vector_size(32)));
constexpr size_t kLanes = sizeof(Doubles) / sizeof(double);

// `count` is a multiple of kLanes. A value that is not finite makes `differences` so too.
BlockSums sumsOf(const double* right, const double* other, size_t count) {
  return vectorised([=] {
    Doubles differences = {};
    Doubles squares = {};
    Doubles largest = {};
    for (size_t at = 0; at < count; at += kLanes) {
      Doubles wanted;
      Doubles got;
      std::memcpy(&wanted, right + at, sizeof wanted);
      std::memcpy(&got, other + at, sizeof got);
      const Doubles square = (got - wanted) * (got - wanted);
      differences += square;
      squares += wanted * wanted;
      largest = square > largest ? square : largest;
    }
    BlockSums sums;
    for (size_t lane = 0; lane < kLanes; ++lane)
      sums = {sums.differences + differences[lane], sums.squares + squares[lane],
              std::max(sums.largest, +largest[lane])};
    sums.largest = std::sqrt(sums.largest);
    return sums;
  });
}

bool allFinite(Scalar type, std::span<const char> bytes) {
  // Adding 1 to an exponent of all ones, and to no other, carries into the place of the sign.
  const uint64_t exponents = exponentBits(type);
  const uint64_t ones = exponents & ~(exponents << 1);
  const size_t words = bytes.size() / sizeof(uint64_t);
  const char* data = bytes.data();
  uint64_t carries = vectorised([=] {
    uint64_t seen = 0;
    for (size_t at = 0; at < words; ++at) seen |= (loadAt<uint64_t>(data, at) & exponents) + ones;
    return seen;
  });
  std::array<char, sizeof(uint64_t)> rest = {};
  std::ranges::copy(bytes.subspan(words * sizeof(uint64_t)), rest.begin());
  carries |= (loadAt<uint64_t>(rest.data(), 0) & exponents) + ones;
  return (carries & ~exponents) == 0;
}

// Every step of a network with a mask has infinities, so telling their kinds has to be quick too.
template <typename Bits>
Specials specialsOfBits(std::span<const char> bytes, Bits infinity) {
  const char* data = bytes.data();
  const size_t count = bytes.size() / sizeof(Bits);
  return vectorised([=] {
    constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
    Bits largest = 0;
    Bits above = 0;
    Bits below = 0;
    for (size_t at = 0; at < count; ++at) {
      const Bits bits = loadAt<Bits>(data, at);
      largest = std::max<Bits>(largest, bits & (kSign - 1));
      above |= static_cast<Bits>(bits == infinity);
      below |= static_cast<Bits>(bits == static_cast<Bits>(infinity | kSign));
    }
    return Specials{largest > infinity, above != 0, below != 0};
  });
}

}  // namespace

Specials specialsIn(Scalar type, std::span<const char> bytes) {
  if (!isFloating(type) || allFinite(type, bytes)) return {};
  const uint64_t infinities = exponentBits(type);
  if (type == Scalar::Float64) return specialsOfBits(bytes, infinities);
  if (type == Scalar::Float32) return specialsOfBits(bytes, static_cast<uint32_t>(infinities));
  return specialsOfBits(bytes, static_cast<uint16_t>(infinities));
}

void RangeSum::add(Scalar type, std::span<const char> bytes) {
  Block block;
  for (size_t first = 0; first < bytes.size() / bytesOf(type); first += block.size()) {
    double sum = 0;
    double squares = 0;
    for (const double value : widen(type, bytes, first, block)) {
      if (!std::isfinite(value)) {
        uint64_t& infinities = value > 0 ? specials_.above : specials_.below;
        ++(std::isnan(value) ? specials_.nans : infinities);
        continue;
      }
      ++finite_;
      minimum_ = std::min(minimum_, value);
      maximum_ = std::max(maximum_, value);
      sum += value;
      squares += value * value;
    }
    sum_ += sum;
    squares_ += squares;
  }
}

ValueRange RangeSum::result() const {
  ValueRange range = specials_;
  if (finite_ == 0) return range;
  range.minimum = minimum_;
  range.maximum = maximum_;
  if (!std::isfinite(squares_)) return range;
  range.mean = static_cast<double>(sum_ / finite_);
  range.norm = static_cast<double>(std::sqrt(squares_));
  return range;
}

void DeviationSum::add(Scalar rightType, std::span<const char> right, Scalar otherType,
                       std::span<const char> other) {
  alignas(Doubles) Block rightBlock;
  alignas(Doubles) Block otherBlock;
  for (size_t first = 0; first < right.size() / bytesOf(rightType); first += kBlockValues) {
    const auto wanted = widen(rightType, right, first, rightBlock);
    const auto got = widen(otherType, other, first, otherBlock);
    count_ += wanted.size();
    size_t summed = wanted.size() - wanted.size() % kLanes;
    const BlockSums sums = sumsOf(wanted.data(), got.data(), summed);
    if (std::isfinite(sums.differences + sums.squares)) {
      differences_ += sums.differences;
      squares_ += sums.squares;
      largest_ = std::max(largest_, sums.largest);
    } else {
      summed = 0;
    }
    addOneByOne(wanted.subspan(summed), got.subspan(summed));
  }
}

void DeviationSum::addOneByOne(std::span<const double> right, std::span<const double> other) {
  for (size_t at = 0; at < right.size(); ++at) {
    if (!std::isfinite(right[at]) || !std::isfinite(other[at])) {
      specialsDiffer_ |= right[at] != other[at] && !(std::isnan(right[at]) && std::isnan(other[at]));
      continue;
    }
    const long double wanted = right[at];
    differences_ += (other[at] - wanted) * (other[at] - wanted);
    squares_ += wanted * wanted;
    largest_ =
        std::max(largest_, std::min(std::abs(other[at] - right[at]), std::numeric_limits<double>::max()));
  }
}

Deviation DeviationSum::result() const {
  Deviation deviation = {.kind = Deviation::Kind::Identical, .largest = largest_};
  if (count_ > 0) deviation.scale = static_cast<double>(std::sqrt(squares_ / count_));
  if (differences_ > 0) {
    deviation.kind = Deviation::Kind::Values;
    deviation.error =
        squares_ > 0 ? static_cast<double>(std::min(std::sqrt(differences_ / squares_), 1e300L)) : 1;
  }
  if (specialsDiffer_) {
    deviation.kind = Deviation::Kind::Specials;
    deviation.error = std::max(deviation.error, 1.0);
  }
  return deviation;
}

Deviation deviationOfFigures(const ValueRange& right, const ValueRange& other) {
  using Kind = Deviation::Kind;
  Deviation deviation = {.type = lessPrecise(right.type, other.type)};
  const auto decided = [&](Kind kind, double error) {
    deviation.kind = kind;
    deviation.error = error;
    return deviation;
  };
  const bool haveDigests = !right.digest.empty() && right.digest.size() == other.digest.size();
  if (haveDigests && right.digest == other.digest) return decided(Kind::Identical, 0);
  if (right.shape && other.shape && elementCount(*right.shape) != elementCount(*other.shape))
    return decided(Kind::Size, 1);
  if (right.specials().any() != other.specials().any()) return decided(Kind::Specials, 1);

  // A table prints six digits.
  constexpr double kPrintedError = 1e-5;
  deviation.scale = std::max(std::abs(right.minimum.value_or(0)), std::abs(right.maximum.value_or(0)));
  for (const auto figure :
       {&ValueRange::minimum, &ValueRange::maximum, &ValueRange::mean, &ValueRange::norm}) {
    if (!(right.*figure) || !(other.*figure)) continue;
    const double wanted = (right.*figure).value_or(0);
    const double distance = std::abs((other.*figure).value_or(0) - wanted);
    const double size = std::max({std::abs(wanted), right.norm.value_or(0), deviation.scale});
    const double error = distance == 0 ? 0 : std::min(size > 0 ? distance / size : 1, 1e300);
    if (figure != &ValueRange::norm)
      deviation.largest = std::max(deviation.largest, std::min(distance, 1e300));
    if (error > kPrintedError) deviation.error = std::max(deviation.error, error);
    deviation.kind = std::max(deviation.kind, distance > 0 || haveDigests ? Kind::Values : Kind::Identical);
  }
  // With nothing but digests, any difference has to count.
  return deviation.kind == Kind::Unknown && haveDigests ? decided(Kind::Values, 1) : deviation;
}

Scalar lessPrecise(Scalar one, Scalar other) {
  for (const Scalar type : {Scalar::BFloat16, Scalar::Float16, Scalar::Float32, Scalar::Float64}) {
    if (partOf(one) == type || partOf(other) == type) return type;
  }
  return one;
}

}  // namespace irnav
