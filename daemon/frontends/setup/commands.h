#pragma once

#include "frontends/cli/command.h"

namespace irnav {

Command setupCommand();
Command demoCommand();
Command completionsCommand();

}  // namespace irnav
