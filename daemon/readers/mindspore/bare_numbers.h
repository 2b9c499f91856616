// A dump writes each number with its type, as in `(I64(2), I64(8))`. People read `(2, 8)` more easily.
#pragma once

#include <string>
#include <string_view>

namespace irnav::mindspore {

// Whatever follows a quote is left as it is, since it may be part of a string.
std::string withBareNumbers(std::string_view constant);

}  // namespace irnav::mindspore
