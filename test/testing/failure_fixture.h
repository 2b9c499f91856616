// Failure dumps in brief: `%1(y) = %0(%para0_x)  :: 2,4 -> 2,8  @30` stands for a statement with its type
// line and a frame of m.py, and a line `> 3` for the arrow above a step.
#pragma once

#include <string>
#include <string_view>

namespace irnav::testing {

// A type is a shape of Float32, `null`, a name such as `Func`, or `<…>` as it is printed. Types are joined by
// `; `. `@L30` is a frame in a library.
std::string failureDump(std::string_view graphs, std::string_view message = "It failed.\n");

}  // namespace irnav::testing
