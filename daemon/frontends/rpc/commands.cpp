#include "frontends/rpc/commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontends/cli/memory_limit.h"
#include "frontends/cli/output.h"
#include "frontends/rpc/client.h"
#include "frontends/rpc/server.h"
#include "frontends/rpc/socket.h"
#include "support/error.h"

namespace irnav::rpc {
namespace {

std::string socketPath(const Value& arguments) {
  const std::string& given = arguments["socket"].string();
  return given.empty() ? defaultSocketPath() : given;
}

std::chrono::seconds idleTimeout(const Value& arguments) {
  if (!arguments.has("idle_timeout")) return kDefaultIdleTimeout;
  return std::chrono::seconds(std::min<int64_t>(arguments["idle_timeout"].integer(), INT32_MAX));
}

int serve(const Value& arguments) {
  if (arguments["stdio"].flag() == arguments.has("socket")) {
    throw BadRequest("serve needs either --stdio or --socket [PATH]");
  }
  Workspace workspace(memoryLimit(arguments));
  if (arguments.has("socket")) {
    serveSocket(workspace, socketPath(arguments), idleTimeout(arguments));
  } else if (arguments.has("idle_timeout")) {
    throw BadRequest("--idle-timeout goes with --socket; with --stdio the daemon ends with its input");
  } else {
    serveStandardStreams(workspace);
  }
  return kExitAnswer;
}

int status(const Value& arguments) {
  const std::string path = socketPath(arguments);
  if (const auto result = askDaemon(path, "status", Value::map()))
    return printAnswer(statusAnswer(*result), arguments);
  if (arguments[kJsonFlag.name].flag()) printAnswer({writable({})}, arguments);
  printMessage(fmt::format("no daemon is listening on {}; `irnav serve --socket` starts one", path));
  return kExitNothing;
}

}  // namespace

Command serveCommand() {
  return {"serve",
          "Answer msgpack-RPC on the standard streams or a Unix socket",
          {{"stdio", Argument::Type::Flag, "serve one client on standard input and output"},
           {"socket", Argument::Type::Path, "serve many on this socket, or on the user's default one",
            Argument::Need::Bare},
           {"idle_timeout", Argument::Type::Integer,
            "leave after this many seconds without a client; 0 for never (default: 1800)"},
           kMemoryLimitOption},
          serve};
}

Command statusCommand() {
  return {"status",
          "The running daemon's folders and memory",
          {{"socket", Argument::Type::Path, "the daemon's socket, if not the user's default one",
            Argument::Need::Bare},
           kJsonFlag,
           kColourOption,
           kNoPagerFlag},
          status};
}

}  // namespace irnav::rpc
