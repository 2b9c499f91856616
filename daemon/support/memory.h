#pragma once

#include <cstddef>
#include <vector>

#include "support/limits.h"

namespace irnav {

size_t residentBytes();

// Asks the allocator to hand freed pages back to the system, which it does not do by itself.
void returnFreeMemory();

// Makes the allocator keep all that is freed. A page from the system costs more than filling it does, so this
// suits a process that ends with its one answer.
void keepFreeMemory();

// A large table has pages of its own, and those that were never written cost nothing. Copying it would.
template <typename Item>
void shrinkIfSmall(std::vector<Item>& table) {
  if (table.size() * sizeof(Item) < limits::kMiB) table.shrink_to_fit();
}

}  // namespace irnav
