#include <vector>

#include "readers/reader.h"

namespace irnav {

std::span<const Reader* const> allReaders() {
  static const std::vector<const Reader*> kReaders = {};
  return kReaders;
}

}  // namespace irnav
