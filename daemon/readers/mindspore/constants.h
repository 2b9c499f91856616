// Constants and stated types, from MindSpore's spellings to abstracts.
#pragma once

#include <string_view>
#include <vector>

#include "model/abstract.h"

namespace irnav::mindspore {

// `Float32`, `F32`, `Tensor(F32)`, or a type's number as in `I64(43)`.
Element elementNamed(std::string_view text);

// An operand or an attribute: `I64(-1)`, `(2, 8)`, `None`, `Tensor(shape=[2], dtype=Int64, value=[4 400])`.
AbstractRef readConstant(std::string_view text);

// From NodeTraits::type.
AbstractRef readStatedType(std::string_view text);

// `((2, 1), (1, 4))`. Empty for anything else.
std::vector<Shape> readShapes(std::string_view text);

}  // namespace irnav::mindspore
