#include "readers/tensors/npy.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/tensors/arithmetic.h"
#include "readers/tensors/step_files.h"
#include "support/error.h"
#include "testing/testing.h"

namespace irnav {
namespace {

// The label, the stored type and the count, or the error.
std::string readingOfBytes(const std::string& file) {
  try {
    const tensors::NpyHeader header = tensors::parseNpyHeader(file, file.size());
    return fmt::format("{} {} {}", nameOf(header.label), nameOf(header.stored), header.count);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string readingOf(std::string_view type, std::string_view shape, size_t bodyBytes) {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}\n", type, shape);
  return readingOfBytes(std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
                        std::string(bodyBytes, '\0'));
}

template <typename Type>
std::span<const char> rawBytes(const std::vector<Type>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Type)};
}

TEST_CASE("a header gives the type of the bytes") {
  CHECK(readingOf("'<f4'", "(2,3,)", 24) == "Float32 Float32 6");
  CHECK(readingOf("'<E2'", "(2, 3)", 12) == "BFloat16 BFloat16 6");
  CHECK(readingOf("'|b1'", "()", 1) == "Bool Bool 1");
  CHECK(readingOf("'>u8'", "(0, 5)", 0) == "UInt64 UInt64 0");
  CHECK(readingOf("'<c16'", "(2,)", 32) == "Complex128 Float64 4");
  CHECK(readingOf("'<f2'", "(3,)", 12) == "Float16 Float32 3");
}

TEST_CASE("a header that is cut or lies is refused with its cause") {
  CHECK(readingOf("'<f4'", "(3,)", 11) ==
        "is cut, or its header is wrong: the header says Float32 (3), but 11 bytes follow");
  CHECK(contains(readingOf("'<f4'", "(3,)", 24), "is longer than its header says"));
  CHECK(contains(readingOf("'<f4'", "(4611686018427387904, 4)", 0), "is cut"));
  CHECK(contains(readingOf("'<f4'", "(-1,)", 4), "no list of sizes"));
  CHECK(contains(readingOf("'|O'", "(1,)", 90), "pickled"));
  CHECK(contains(readingOf("[('a', '<f4')]", "(1,)", 4), "records"));
  CHECK(contains(readingOf("'<U3'", "(1,)", 12), "'U3'"));
  CHECK(contains(readingOfBytes("\x93NUM"), "cut inside its header"));
  CHECK(contains(readingOfBytes("\x80\x04pickle"), "pickle"));
  CHECK(contains(readingOfBytes("1.0, 2.0"), "no .npy file"));
}

TEST_CASE("a tensor's name gives its kernel, side, slot and time") {
  const auto name = tensors::TensorName::of("Add.Default_output-Dense_Add-op1.7.2.1700.input.12.NC1HWC0.npy")
                        .value_or(tensors::TensorName());
  CHECK(name.kernel == "Default_output-Dense_Add-op1");
  CHECK(name.tensor.side == DumpedStep::Side::Input);
  CHECK(name.tensor.slot == 12);
  CHECK(name.tensor.time == 1700);
  CHECK(!tensors::TensorName::of("output.0.npy"));
}

TEST_CASE("every Float16 is classed and widened as its fields say") {
  size_t wrong = 0;
  for (uint32_t bits = 0; bits < 65536; ++bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const int fraction = static_cast<int>(bits & 1023);
    const double sign = bits >= 32768 ? -1 : 1;
    const std::vector<uint16_t> value = {static_cast<uint16_t>(bits)};
    RangeSum sum;
    sum.add(Scalar::Float16, rawBytes(value));
    const Specials specials = specialsIn(Scalar::Float16, rawBytes(value));
    const double wanted = sign * std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    const bool isRight = exponent < 31
                             ? sum.result().minimum == wanted && !specials.any()
                             : specials.nan == (fraction > 0) && specials.above == (bits == 0x7C00) &&
                                   specials.below == (bits == 0xFC00) && sum.result().hasNoFiniteValue();
    wrong += isRight ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEMPLATE_TEST_CASE("one value is noticed wherever it stands in a vector", "", float, double) {
  const Scalar type = sizeof(TestType) == 4 ? Scalar::Float32 : Scalar::Float64;
  const std::vector<TestType> right(1091, 2);
  CHECK(!specialsIn(type, rawBytes(std::vector<TestType>(99, std::numeric_limits<TestType>::max()))).any());
  size_t missed = 0;
  for (size_t at = 0; at < right.size(); ++at) {
    std::vector<TestType> other = right;
    const auto deviation = [&] {
      DeviationSum sum;
      sum.add(type, rawBytes(right), type, rawBytes(other));
      return sum.result();
    };
    other[at] = 5;
    missed +=
        deviation().largest == 3 && std::abs(deviation().error - 1.5 / std::sqrt(1091.0)) < 1e-12 ? 0 : 1;
    other[at] = -std::numeric_limits<TestType>::infinity();
    missed +=
        specialsIn(type, rawBytes(other)).below && deviation().kind == Deviation::Kind::Specials ? 0 : 1;
  }
  CHECK(missed == 0);
}

}  // namespace
}  // namespace irnav
