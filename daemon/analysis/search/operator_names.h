// Finds the operator that a person means, when the stage spells it differently.
#pragma once

#include <string>
#include <vector>

#include "model/dump.h"

namespace irnav {

// The stage's operators that equal `name` but for case and underscores, as Conv2D does Conv2d.
std::vector<std::string> operatorsSpelledLike(const Dump& dump, std::string_view name);

// Those that have such a spelling of `name` in them, as BatchMatMul has matmul.
std::vector<std::string> operatorsContaining(const Dump& dump, std::string_view name);

}  // namespace irnav
