#include <cstdio>
#include <cstdlib>

#include "readers/mlir/mlir_reader.h"
#include "readers/reading.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string fault = irnav::testing::faultInReading(irnav::mlir::reader(), std::string(data, size));
  if (fault.empty()) return 0;
  std::puts(fault.c_str());
  std::fflush(stdout);
  std::abort();
}
