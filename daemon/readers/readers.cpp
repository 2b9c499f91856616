#include <vector>

#include "model/operator.h"
#include "readers/mindspore/mindspore_reader.h"
#include "readers/mlir/mlir_reader.h"
#include "readers/pypto/pypto_reader.h"
#include "readers/reader.h"

namespace irnav {

Semantics Reader::readSemantics(const Program& /*program*/, const Task& /*task*/) const { return {}; }

std::optional<Refusal> Reader::readRefusal(const Source& /*log*/, const Task& /*task*/) const {
  return std::nullopt;
}

std::span<const Reader* const> allReaders() {
  static const std::vector<const Reader*> kReaders = {&mindsporeReader(), &pypto::reader(), &mlir::reader()};
  return kReaders;
}

}  // namespace irnav
