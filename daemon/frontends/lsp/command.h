#pragma once

#include "frontends/cli/command.h"

namespace irnav::lsp {

Command lspCommand();

}  // namespace irnav::lsp
