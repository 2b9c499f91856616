// Reads what a MindSpore run printed while its kernels ran.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/error_log.h"
#include "model/kernel_error.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::runs {

// Nothing unless the error may have come from a kernel of a compiled graph, and names that or its operator.
std::optional<KernelError> readKernelError(const ErrorLog& log);

// The first full name in a text, such as Default/net/Add-op3. Empty if there is none.
std::string_view kernelNameIn(std::string_view text);
std::string operatorOfKernel(std::string_view fullName);

// The first line of a log that reports a loss of NaN or infinity, or 0.
uint32_t lineOfNonfiniteLoss(const Source& log, const Task& task);

}  // namespace irnav::runs
