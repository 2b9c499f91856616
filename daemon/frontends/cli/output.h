#pragma once

#include <string_view>

#include "frontends/cli/progress_line.h"
#include "protocol/method.h"
#include "support/value.h"

namespace irnav {

constexpr Argument kJsonFlag = {"json", Argument::Type::Flag, "print the method's result as JSON"};
constexpr Argument kPlacesFlag = {"places", Argument::Type::Flag,
                                  "start each line with the place that it leads to, and a tab"};
constexpr Argument kColourOption = {"color", Argument::Type::String, "auto (the default), always or never"};
constexpr Argument kNoPagerFlag = {"no_pager", Argument::Type::Flag,
                                   "do not show long text in $IRNAV_PAGER, $PAGER or less"};

// Prints as those arguments ask, and returns the exit status. Rows may still have to be made, so `progress`
// is wiped only when the output would run into it.
int printAnswer(const Answer& answer, const Value& arguments, ProgressLine* progress = nullptr);

// One harmless line on standard error, after "irnav: ".
void printMessage(std::string_view message);

}  // namespace irnav
