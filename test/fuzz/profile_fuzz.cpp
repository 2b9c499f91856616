#include <cmath>
#include <cstdlib>

#include "readers/runs/profile_tables.h"
#include "support/error.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace irnav;
  KernelTimes times;
  for (const auto read : {runs::readHostTimes, runs::readHostCalls, runs::readDeviceTasks}) {
    try {
      read(Source::fromText({data, size}), times, Task());
    } catch (const Error&) {
      continue;
    }
  }
  for (const KernelTime& kernel : times.kernels) {
    if (kernel.name.empty() || !std::isfinite(kernel.total) || kernel.total < 0) std::abort();
  }
  return 0;
}
