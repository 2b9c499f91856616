#pragma once

#include "frontends/cli/command.h"

namespace irnav {

Command setupCommand();
Command completionsCommand();

}  // namespace irnav
