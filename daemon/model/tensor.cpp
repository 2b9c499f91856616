#include "model/tensor.h"

#include <array>

namespace irnav {
namespace {

constexpr std::array<std::pair<std::string_view, size_t>, 16> kScalars = {{{"", 1},
                                                                           {"Bool", 1},
                                                                           {"Int8", 1},
                                                                           {"Int16", 2},
                                                                           {"Int32", 4},
                                                                           {"Int64", 8},
                                                                           {"UInt8", 1},
                                                                           {"UInt16", 2},
                                                                           {"UInt32", 4},
                                                                           {"UInt64", 8},
                                                                           {"Float16", 2},
                                                                           {"BFloat16", 2},
                                                                           {"Float32", 4},
                                                                           {"Float64", 8},
                                                                           {"Complex64", 8},
                                                                           {"Complex128", 16}}};
static_assert(kScalars.size() == static_cast<size_t>(Scalar::Complex128) + 1);

}  // namespace

std::string_view nameOf(Scalar type) { return kScalars[static_cast<size_t>(type)].first; }
size_t bytesOf(Scalar type) { return kScalars[static_cast<size_t>(type)].second; }

Scalar partOf(Scalar type) {
  if (type == Scalar::Complex64) return Scalar::Float32;
  return type == Scalar::Complex128 ? Scalar::Float64 : type;
}

}  // namespace irnav
