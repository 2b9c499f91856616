// Completion scripts for bash, zsh and fish. They are made from the table of commands, so a new method or
// flag completes without anyone remembering to add it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontends/cli/command.h"

namespace irnav {

// Throws BadRequest for any other shell.
std::string completionScript(std::string_view shell, const std::vector<Command>& commands);

}  // namespace irnav
