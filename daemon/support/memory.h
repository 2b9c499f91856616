#pragma once

#include <cstddef>
#include <vector>

#include "support/limits.h"

namespace irnav {

size_t residentBytes();

// Asks the allocator to hand freed pages back to the system, which it does not do by itself.
void returnFreeMemory();

// A large table has pages of its own, and those that were never written cost nothing. Copying it would.
template <typename Item>
void shrinkIfSmall(std::vector<Item>& table) {
  if (table.size() * sizeof(Item) < limits::kMiB) table.shrink_to_fit();
}

}  // namespace irnav
