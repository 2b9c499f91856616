#pragma once

#include <cstddef>

#include "protocol/method.h"
#include "support/value.h"

namespace irnav {

constexpr Argument kMemoryLimitOption = {
    "memory_limit", Argument::Type::String,
    "the most memory to keep indexes in, such as 500M or 2G (default: $IRNAV_MEMORY_LIMIT, or 1G)"};

// From that option, else the environment, else the default. Throws BadRequest.
size_t memoryLimit(const Value& arguments);

}  // namespace irnav
