#include <vector>

#include "readers/mindspore/mindspore_reader.h"
#include "readers/reader.h"

namespace irnav {

std::span<const Reader* const> allReaders() {
  static const std::vector<const Reader*> kReaders = {&mindsporeReader()};
  return kReaders;
}

}  // namespace irnav
