#include "readers/tensors/statistics.h"

#include <cmath>
#include <cstdlib>

#include "support/error.h"

// This covers the reader of CSV tables too.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace irnav;
  const auto check = [](const tensors::StatisticsRow& row) {
    const ValueRange& range = row.range;
    for (const auto& figure : {range.minimum, range.maximum, range.mean, range.norm}) {
      if (!std::isfinite(figure.value_or(0)) || row.kernel.empty()) std::abort();
    }
  };
  try {
    tensors::readStatistics(Source::fromText({data, size}), Task(), check, [](const std::string&) {});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
