#include "frontends/program/commands.h"

#include <algorithm>

#include "frontends/cli/memory_limit.h"
#include "frontends/cli/output.h"
#include "frontends/cli/progress_line.h"
#include "frontends/lsp/command.h"
#include "frontends/rpc/commands.h"
#include "frontends/setup/commands.h"
#include "support/memory.h"

namespace irnav {
namespace {

std::vector<Command> processCommands() {
  std::vector<Command> commands;
  commands.push_back(lsp::lspCommand());
  commands.push_back(rpc::serveCommand());
  commands.push_back(rpc::statusCommand());
  commands.push_back(setupCommand());
  commands.push_back(demoCommand());
  commands.push_back(completionsCommand(allCommands));
  return commands;
}

int runMethod(const Method& method, const Value& arguments) {
  Value forMethod = arguments;
  forMethod.set(kJsonFlag.name, {})
      .set(kPlacesFlag.name, {})
      .set(kColourOption.name, {})
      .set(kNoPagerFlag.name, {});
  keepFreeMemory();
  // This and the answer are never destroyed: the system takes the memory back sooner than it can be freed.
  static Workspace& workspace = *new Workspace(memoryLimit(arguments));
  ProgressLine progress;
  const Task task(Task::Priority::Query, progress.listener());
  static const Answer& answer = *new Answer(call(workspace, method, forMethod, task));
  return printAnswer(answer, arguments, &progress);
}

Command commandFor(const Method& method) {
  Command command{dashed(method.name), method.summary, method.arguments,
                  [&method](const Value& arguments) { return runMethod(method, arguments); }};
  command.arguments.insert(command.arguments.end(), {kJsonFlag, kPlacesFlag, kColourOption, kNoPagerFlag});
  return command;
}

}  // namespace

std::vector<Command> allCommands() {
  const std::vector<Command> processes = processCommands();
  std::vector<Command> commands;
  for (const Method& method : allMethods()) {
    const auto hides = [&](const Command& process) { return process.name == dashed(method.name); };
    if (std::none_of(processes.begin(), processes.end(), hides)) commands.push_back(commandFor(method));
  }
  commands.insert(commands.end(), processes.begin(), processes.end());
  return commands;
}

}  // namespace irnav
