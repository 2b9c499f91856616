#pragma once

#include <optional>

#include "model/parallel.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mindspore {

// From the first operator that the parallel pass complains about in a log.
std::optional<Refusal> readRefusal(const Source& log, const Task& task);

}  // namespace irnav::mindspore
