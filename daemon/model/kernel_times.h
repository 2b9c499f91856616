// What a profiler measured, kernel by kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/place.h"

namespace irnav {

// Times are in microseconds.
struct KernelTime {
  std::string name;
  std::string op;
  Place row;
  uint64_t calls = 0;
  double total = 0;
  // These two are known if the profile has each call, and there are several.
  std::optional<double> firstCall = {};
  std::optional<double> laterCall = {};  // the median
};

struct KernelTimes {
  std::vector<KernelTime> kernels;
  std::vector<std::string> warnings;

  size_t memoryBytes() const { return 400 * kernels.size(); }
};

}  // namespace irnav
