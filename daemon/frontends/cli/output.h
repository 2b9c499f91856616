#pragma once

#include <string_view>

#include "protocol/method.h"
#include "support/value.h"

namespace irnav {

constexpr Argument kJsonFlag = {"json", Argument::Type::Flag, "print the method's result as JSON"};
constexpr Argument kColourOption = {"color", Argument::Type::String, "auto (the default), always or never"};

// Prints as those two arguments ask, and returns the exit status.
int printAnswer(const Answer& answer, const Value& arguments);

// One harmless line on standard error, after "irnav: ".
void printMessage(std::string_view message);

}  // namespace irnav
