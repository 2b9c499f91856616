#include "frontends/setup/commands.h"

#include <fmt/format.h>

#include "frontends/setup/completions.h"
#include "frontends/setup/helix.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

using Type = Argument::Type;
using Need = Argument::Need;

int runSetup(const Value& arguments) {
  const std::string& editor = arguments["editor"].string();
  if (editor != "helix") {
    throw BadRequest(fmt::format(
        "setup is for helix only, not '{}'. Neovim, Zed and VS Code take a plugin: see docs/editors.md",
        editor));
  }
  HelixSetup setup = defaultHelixSetup();
  if (arguments.has("config_dir")) setup.configFolder = arguments["config_dir"].string();
  setup.dryRun = arguments["dry_run"].flag();
  for (const std::string& line : setUpHelix(setup)) fmt::print("{}\n", printable(line));
  return kExitAnswer;
}

int printCompletions(const Value& arguments) {
  fmt::print("{}", completionScript(arguments["shell"].string(), allCommands()));
  return kExitAnswer;
}

}  // namespace

Command setupCommand() {
  return {"setup",
          "Give Helix the parser, the queries and the language entry",
          {{"editor", Type::String, "helix", Need::Positional},
           {"config_dir", Type::Path, "Helix's configuration folder, by default ~/.config/helix"},
           {"dry_run", Type::Flag, "say what would change, and write nothing"}},
          runSetup};
}

Command completionsCommand() {
  return {"completions",
          "Print a shell's completion script",
          {{"shell", Type::String, "bash, zsh or fish", Need::Positional}},
          printCompletions};
}

}  // namespace irnav
