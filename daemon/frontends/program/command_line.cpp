#include "frontends/program/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "frontends/cli/output.h"
#include "frontends/program/commands.h"
#include "protocol/arguments.h"
#include "support/error.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

using Type = Argument::Type;
using Need = Argument::Need;

std::string placeholderOf(Type type) {
  switch (type) {
    case Type::Position:
      return "FILE:LINE[:COL]";
    case Type::Place:
      return "PATH[:LINE[:COL]]";
    case Type::Path:
      return "PATH";
    case Type::Stage:
      return "FILE[:LINE]";
    case Type::Integer:
      return "N";
    case Type::Number:
      return "X";
    case Type::Shape:
      return "N,N";
    case Type::Map:
      return "JSON";
    default:
      return "TEXT";
  }
}

std::string spellingOf(const Argument& argument) {
  return (argument.need == Need::Positional ? "" : "--") + dashed(argument.name);
}

void declare(CLI::App& app, const Argument& argument) {
  if (argument.type == Type::Flag) {
    app.add_flag(spellingOf(argument))->description(std::string(argument.help));
    return;
  }
  CLI::Option* option = app.add_option(spellingOf(argument))->description(std::string(argument.help));
  option->type_name(placeholderOf(argument.type));
  if (argument.isRequired()) option->required();
  if (argument.need == Need::Bare) option->expected(0, 1);
  if (argument.type == Type::Strings) option->take_all();
}

// Text that does not convert is passed on as it is, so that checkArguments words the error.
Value valueOf(const Argument& argument, const std::vector<std::string>& texts) {
  const std::string text = texts.empty() ? "" : texts.back();
  switch (argument.type) {
    case Type::Flag:
      return true;
    case Type::Strings:
      return Value::List(texts.begin(), texts.end());
    case Type::Map:
      return parseJson(text);
    case Type::Integer:
      if (const auto number = parseInteger(text)) return *number;
      return text;
    default:
      return text;
  }
}

int run(const Command& command, const CLI::App& parsed) {
  Value given = Value::map();
  for (const Argument& argument : command.arguments) {
    const CLI::Option* option = parsed.get_option(spellingOf(argument));
    if (option->count() > 0) given.set(argument.name, valueOf(argument, option->results()));
  }
  return command.run(checkArguments(command.name, command.arguments, given));
}

int parseAndRun(int argc, char** argv) {
  CLI::App app("Move through a folder of compiler IR dumps as through source code.", "irnav");
  app.set_version_flag("--version", fmt::format("irnav {}", version()));
  app.footer(
      "irnav RUN, with no command, says what a run's folder holds and what to ask next.\n"
      "Exit status: 0 for an answer; 1 for nothing found, a difference or a finding; 2 for an error.");
  app.get_formatter()->column_width(32);
  app.require_subcommand(0, 1);

  const std::vector<Command> commands = allCommands();
  const std::string_view first = argc > 1 ? argv[1] : "";
  const auto chosen = std::find_if(commands.begin(), commands.end(),
                                   [&](const Command& command) { return command.name == dashed(first); });
  if (chosen == commands.end() && !first.empty() && !first.starts_with('-') && first != "help") {
    if (!stampOf(std::string(first))) {
      throw BadRequest(fmt::format(
          "unknown command '{}', and no such file or folder; irnav --help lists the commands", first));
    }
    std::string overview = "overview";
    std::vector<char*> words(argv, argv + argc);
    words.insert(words.begin() + 1, overview.data());
    return parseAndRun(argc + 1, words.data());
  }
  if (chosen == commands.end()) {
    for (const Command& command : commands) app.add_subcommand(command.name, std::string(command.summary));
    if (first.empty() || first == "help") {
      fmt::print(first.empty() ? stderr : stdout, "{}", app.help());
      return first.empty() ? kExitError : kExitAnswer;
    }
  } else {
    // Declaring only the chosen one keeps start-up short.
    CLI::App* subcommand = app.add_subcommand(std::string(first), std::string(chosen->summary));
    for (const Argument& argument : chosen->arguments) declare(*subcommand, argument);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    throw BadRequest(fmt::format("{}; see irnav {}--help", error.what(),
                                 chosen == commands.end() ? "" : chosen->name + " "));
  }
  if (chosen == commands.end()) throw BadRequest("the command must come first; see irnav --help");
  return run(*chosen, *app.get_subcommands().front());
}

}  // namespace

int runCommandLine(int argc, char** argv) {
  try {
    return parseAndRun(argc, argv);
  } catch (const std::exception& error) {
    printMessage(error.what());
    return kExitError;
  }
}

}  // namespace irnav
