// The loops over a tensor's values, which arrive piece by piece. They use the widest vector instructions that
// the processor has: AVX2 or SSE2 on x86-64, and NEON on Arm.
#pragma once

#include <limits>
#include <span>

#include "model/tensor.h"

namespace irnav {

// In each of these, `bytes` are whole values of a type that is not complex.
Specials specialsIn(Scalar type, std::span<const char> bytes);

class RangeSum {
 public:
  void add(Scalar type, std::span<const char> bytes);
  ValueRange result() const;

 private:
  ValueRange specials_;
  uint64_t finite_ = 0;
  double minimum_ = std::numeric_limits<double>::infinity();
  double maximum_ = -std::numeric_limits<double>::infinity();
  long double sum_ = 0;
  long double squares_ = 0;
};

class DeviationSum {
 public:
  // Both hold the same number of values.
  void add(Scalar rightType, std::span<const char> right, Scalar otherType, std::span<const char> other);
  Deviation result() const;

 private:
  void addOneByOne(std::span<const double> right, std::span<const double> other);

  uint64_t count_ = 0;
  long double differences_ = 0;  // These two are sums of squares.
  long double squares_ = 0;
  double largest_ = 0;
  bool specialsDiffer_ = false;
};

// From their figures alone. The error is the least that those allow, so unequal tensors can pass for equal.
Deviation deviationOfFigures(const ValueRange& right, const ValueRange& other);

Scalar lessPrecise(Scalar one, Scalar other);

}  // namespace irnav
