#pragma once

#include "frontends/cli/command.h"

namespace irnav {

Command setupCommand();
Command demoCommand();
Command completionsCommand(std::vector<Command> (*listCommands)());

}  // namespace irnav
