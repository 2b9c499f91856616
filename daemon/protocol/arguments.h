#pragma once

#include <string_view>
#include <vector>

#include "protocol/method.h"
#include "support/value.h"

namespace irnav {

// The arguments as a method expects them: of the declared types, with absolute paths and no nulls.
// Throws BadRequest, naming the argument and what it should have been.
Value checkArguments(std::string_view method, const std::vector<Argument>& declared, const Value& given);

}  // namespace irnav
