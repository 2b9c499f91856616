#include "frontends/setup/commands.h"

#include <fmt/format.h>

#include "frontends/setup/completions.h"
#include "frontends/setup/demo.h"
#include "frontends/setup/editors.h"
#include "frontends/setup/host.h"
#include "support/text.h"

namespace irnav {
namespace {

using Type = Argument::Type;
using Need = Argument::Need;

int runSetup(const Value& arguments) {
  const SetupRequest request = {.editor = arguments["editor"].string(),
                                .folder = arguments["config_dir"].string(),
                                .program = thisProgram(),
                                .undo = arguments["undo"].flag(),
                                .dryRun = arguments["dry_run"].flag()};
  for (const std::string& line : setUpEditor(request)) fmt::print("{}\n", printable(line));
  return kExitAnswer;
}

}  // namespace

Command setupCommand() {
  return {"setup",
          "Install irnav's plugin, parser and queries for an editor",
          {{"editor", Type::String, "neovim, vim, helix, zed or vscode", Need::Positional},
           {"config_dir", Type::Path, "the editor's folder, if it is not the usual one"},
           {"undo", Type::Flag, "take out what setup put in"},
           {"dry_run", Type::Flag, "say what would change, and write nothing"}},
          runSetup};
}

Command demoCommand() {
  return {"demo",
          "Unpack a real dump of LeNet, and open it",
          {{"folder", Type::Path, "where to unpack it, by default ~/.cache/irnav/demo"}},
          [](const Value& arguments) { return runDemo(arguments["folder"].string()); }};
}

Command completionsCommand(std::vector<Command> (*listCommands)()) {
  return {"completions",
          "Print a shell's completion script",
          {{"shell", Type::String, "bash, zsh or fish", Need::Positional}},
          [listCommands](const Value& arguments) {
            fmt::print("{}", completionScript(arguments["shell"].string(), listCommands()));
            return kExitAnswer;
          }};
}

}  // namespace irnav
