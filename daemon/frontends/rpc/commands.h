#pragma once

#include "frontends/cli/command.h"

namespace irnav::rpc {

Command serveCommand();
Command statusCommand();  // asks the daemon on the socket, since a fresh process has nothing to tell

}  // namespace irnav::rpc
