#include <cstdlib>

#include "readers/mindspore/error_log.h"
#include "readers/runs/kernel_errors.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace irnav;
  const Source text = Source::fromText({data, size});
  const auto log = mindspore::readErrorLog(text, Task());
  const auto error = log ? runs::readKernelError(*log) : std::nullopt;
  if ((error && error->op.empty()) || runs::lineOfNonfiniteLoss(text, Task()) > size) std::abort();
  return 0;
}
