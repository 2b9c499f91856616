#pragma once

#include <string_view>

#include "model/dump.h"

namespace irnav::mindspore {

// Reads the exception and the traceback that open an analyze_fail file from about release 2.3 on.
void readFailureText(std::string_view text, Failure& failure);

}  // namespace irnav::mindspore
