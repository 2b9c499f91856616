#include "frontends/lsp/command.h"

#include "frontends/cli/memory_limit.h"
#include "frontends/loop/standard_streams.h"
#include "frontends/lsp/connection.h"

namespace irnav::lsp {
namespace {

int serve(const Value& arguments) {
  Workspace workspace(memoryLimit(arguments));
  ReportFolder reports;
  StandardStreams streams;
  Loop loop(workspace.memoryLimit());
  const auto connection = std::make_shared<Connection>(loop, streams.open(loop), workspace, reports);
  connection->open([&loop] { loop.stop(); });
  loop.run();
  if (!connection->failure().empty()) throw Error(connection->failure());
  return connection->exitedWithoutShutdown() ? kExitNothing : kExitAnswer;
}

}  // namespace

Command lspCommand() {
  return {"lsp",
          "Speak the Language Server Protocol on the standard streams",
          {{"stdio", Argument::Type::Flag, "changes nothing; some editors pass it"}, kMemoryLimitOption},
          serve};
}

}  // namespace irnav::lsp
