#pragma once

#include <vector>

#include "frontends/cli/command.h"

namespace irnav {

// In the order of --help. A process command hides the method of the same name.
std::vector<Command> allCommands();

}  // namespace irnav
