#pragma once

#include <cstddef>

namespace irnav {

size_t residentBytes();

// Asks the allocator to hand freed pages back to the system, which it does not do by itself.
void returnFreeMemory();

}  // namespace irnav
