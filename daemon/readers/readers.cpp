#include <vector>

#include "readers/mindspore/mindspore_reader.h"
#include "readers/mlir/mlir_reader.h"
#include "readers/pypto/pypto_reader.h"
#include "readers/reader.h"

namespace irnav {

std::span<const Reader* const> allReaders() {
  static const std::vector<const Reader*> kReaders = {&mindsporeReader(), &pypto::reader(), &mlir::reader()};
  return kReaders;
}

}  // namespace irnav
