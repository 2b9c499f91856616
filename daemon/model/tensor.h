// The values that a run dumped: which tensors there are, and what little is kept of each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/shape.h"

namespace irnav {

enum class Scalar : uint8_t {
  Unknown,
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Complex64,  // It is read as two Float32, and Complex128 as two Float64.
  Complex128,
};

std::string_view nameOf(Scalar type);
size_t bytesOf(Scalar type);
Scalar partOf(Scalar type);  // of a complex number; any other type is its own
constexpr bool isFloating(Scalar type) { return type >= Scalar::Float16; }

// Which kinds of value that are not finite a tensor holds.
struct Specials {
  bool nan = false;
  bool above = false;  // +inf
  bool below = false;  // -inf

  bool any() const { return nan || above || below; }
  void add(Specials more) { *this = {nan || more.nan, above || more.above, below || more.below}; }
};

struct ValueRange {
  Scalar type = Scalar::Unknown;
  std::optional<Shape> shape;
  std::optional<double> minimum;  // These four are of the finite values.
  std::optional<double> maximum;
  std::optional<double> mean;
  std::optional<double> norm;
  uint64_t nans = 0;
  uint64_t above = 0;
  uint64_t below = 0;
  bool counted = true;  // If not, each of those three is 1 where there is any.
  std::string digest;   // of the bytes, where a table gives one

  Specials specials() const { return {nans > 0, above > 0, below > 0}; }
  bool hasNoFiniteValue() const { return specials().any() && counted && !minimum; }
};

// How far one tensor is from the one that it should equal.
struct Deviation {
  enum class Kind : uint8_t {
    Unknown,  // One of them is missing or cannot be read.
    Identical,
    Values,
    Specials,  // A NaN or an infinity stands against another value.
    Size,
  };
  Kind kind = Kind::Unknown;
  Scalar type = Scalar::Unknown;  // the less precise of the two
  double error = 0;    // the norm of the difference over that of the right one; for the last two, 1 or more
  double largest = 0;  // difference between two elements
  double scale = 0;    // the root mean square of the right one

  bool isInexact() const { return kind > Kind::Identical; }
};

using TensorId = uint32_t;

// All that one step dumped. There can be a million tensors, so they hold no text.
struct DumpedStep {
  enum class Side : uint8_t { Input, Output };
  struct Kernel {
    int64_t graph = 0;
    std::string op;
    std::string name;  // flattened
    bool isParameter = false;
  };
  struct Tensor {
    uint32_t kernel = 0;
    uint32_t slot = 0;
    uint64_t time = 0;
    Side side = Side::Output;
  };
  int64_t number = 0;
  std::vector<Kernel> kernels;
  std::vector<Tensor> tensors;
};

}  // namespace irnav
