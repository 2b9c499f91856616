#include <cstdlib>

#include "readers/runs/somas_plan.h"
#include "support/error.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace irnav;
  try {
    const MemoryPlan plan = runs::readSomasPlan(Source::fromText({data, size}), Task());
    // Analysis indexes the kernels with these numbers, unchecked.
    for (const MemoryPlan::Tensor& tensor : plan.tensors) {
      const bool readsWhileAlive = tensor.readers.empty() || (tensor.readers.front() >= tensor.first &&
                                                              tensor.readers.back() <= tensor.last);
      if (tensor.bytes <= 0 || tensor.first > tensor.maker || tensor.maker > tensor.last ||
          tensor.last >= plan.kernels.size() || !readsWhileAlive)
        std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
