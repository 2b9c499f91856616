// What the error of a running kernel gives away. Few name their kernel, so its numbers are often all there
// is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/shape.h"

namespace irnav {

struct KernelError {
  std::string op;
  std::string kernel;            // its full name, if the log has it
  std::vector<Shape> shapes;     // every list of integers, in order. Not all need be shapes
  std::optional<int64_t> bound;  // the size that an index had to stay below
  std::vector<int64_t> got;      // the single numbers that the kernel says it got
};

}  // namespace irnav
