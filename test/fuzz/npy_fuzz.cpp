#include <cstdlib>

#include "model/abstract.h"
#include "readers/tensors/npy.h"
#include "readers/tensors/step_files.h"
#include "support/error.h"

// The input is read as a file's name, and as its content.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace irnav;
  const std::string_view input(data, size);
  if (const auto name = tensors::TensorName::of(input)) {
    if (!input.starts_with(name->op) || !input.ends_with(name->tail)) std::abort();
  }
  try {
    const tensors::NpyHeader header =
        tensors::parseNpyHeader(input.substr(0, tensors::NpyFile::kHeadBytes), size);
    const uint64_t parts = partOf(header.label) == header.label ? 1 : 2;
    if (header.bodyOffset + header.count * bytesOf(header.stored) != size ||
        header.count != parts * elementCount(header.shape).value_or(-1))
      std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
