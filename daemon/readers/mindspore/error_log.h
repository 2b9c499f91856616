#pragma once

#include <optional>

#include "model/error_log.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mindspore {

// The error that ended a MindSpore run, from all that the run printed or from a pasted part of it.
std::optional<ErrorLog> readErrorLog(const Source& log, const Task& task);

}  // namespace irnav::mindspore
