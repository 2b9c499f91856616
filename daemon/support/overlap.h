#pragma once

#include <cstddef>
#include <functional>

#include "support/task.h"

namespace irnav {

// The size of a text from which a second thread pays for its start.
constexpr size_t kSmallestOverlapped = size_t{2} << 20;

// Calls produce(slot) until it returns false, and consume(slot) after each call, both in order. They take
// turns in one slot until there is a core to spare. Then they overlap, and up to `slots` results wait in
// between.
void overlap(size_t slots, const Task& task, const std::function<bool(size_t)>& produce,
             const std::function<void(size_t)>& consume);

}  // namespace irnav
