#pragma once

#include <string>

#include "model/details.h"

namespace irnav::mlir {

// tensor<4x?xf32> has the element f32 and the shape (4, -1). A scalar is its own element, and has no shape.
TypeDetails parseType(std::string text);

}  // namespace irnav::mlir
