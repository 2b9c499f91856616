// `irnav serve`. Both forms block until they are done, and throw an Error for what keeps them from serving.
#pragma once

#include <chrono>
#include <string>

#include "workspace/workspace.h"

namespace irnav::rpc {

constexpr std::chrono::seconds kDefaultIdleTimeout{1800};

void serveStandardStreams(Workspace& workspace);

// Until a signal, or until it has had no client for `idleTimeout`. Zero means never.
void serveSocket(Workspace& workspace, const std::string& path, std::chrono::milliseconds idleTimeout);

}  // namespace irnav::rpc
