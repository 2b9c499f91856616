#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irnav {

using Shape = std::vector<int64_t>;
constexpr int64_t kUnknownSize = -1;
constexpr int64_t kUnknownRank = -2;  // as the only element

// "(2, 8)", "(2)" and "()", as MindSpore writes them.
std::string formatShape(const Shape& shape);

// Integers separated by commas, bare or in one pair of any brackets.
std::optional<Shape> parseShape(std::string_view text);

}  // namespace irnav
