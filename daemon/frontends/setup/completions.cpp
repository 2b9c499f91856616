#include "frontends/setup/completions.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

using Type = Argument::Type;

bool isPositional(const Argument& argument) { return argument.need == Argument::Need::Positional; }

bool takesPath(const Argument& argument) {
  return argument.type == Type::Position || argument.type == Type::Place || argument.type == Type::Path ||
         argument.type == Type::Stage;
}

// Separated by spaces; empty for free text.
std::string choicesOf(const Argument& argument) {
  if (argument.name == "color") return "auto always never";
  if (argument.name == "editor") return "neovim vim helix zed vscode";
  if (argument.name == "shell") return "bash zsh fish";
  if (argument.name != "method") return {};
  std::vector<std::string> names;
  for (const Method& method : allMethods()) names.emplace_back(method.name);
  return join(names, " ");
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string bashAction(const Argument& argument) {
  return takesPath(argument) ? "files=1" : fmt::format("words='{}'", choicesOf(argument));
}

std::string bashCases(const Command& command) {
  std::string cases;
  std::string flags;
  std::string positional = "words=''";
  for (const Argument& argument : command.arguments) {
    if (isPositional(argument)) {
      positional = bashAction(argument);
      continue;
    }
    flags += fmt::format("--{} ", dashed(argument.name));
    if (argument.type == Type::Flag) continue;
    cases += fmt::format("    '{} --{}') {} ;;\n", command.name, dashed(argument.name), bashAction(argument));
  }
  return cases + fmt::format("    '{} '*) flags='{}--help' {} ;;\n", command.name, flags, positional);
}

std::string bashScript(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    cases += bashCases(command);
  }
  return fmt::format(R"sh(_irnav() {{
  local word=$2 flags='' words='' files=''
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    flags='--help --version' words='{}'
  else case "${{COMP_WORDS[1]}} $3" in
{}  esac; fi
  if [[ $word == -* ]]; then
    words=$flags
  elif [[ $files ]]; then
    compopt -o default
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _irnav irnav
)sh",
                     join(names, " "), cases);
}

std::string zshQuoted(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? R"('\'')" : std::string(1, c);
  return result + "'";
}

std::string zshSpecification(const Argument& argument) {
  const std::string choices = choicesOf(argument);
  const std::string words = choices.empty() ? " " : fmt::format("({})", choices);
  std::string value = fmt::format(":{}:{}", argument.name, takesPath(argument) ? "_files" : words);
  if (isPositional(argument)) return value;
  std::string flag = fmt::format("{}--{}[{}]", argument.type == Type::Strings ? "*" : "",
                                 dashed(argument.name), escaped(argument.help, "\\[]:"));
  if (argument.type == Type::Flag) return flag;
  return flag + (argument.need == Argument::Need::Bare ? ":" : "") + value;
}

std::string zshScript(const std::vector<Command>& commands) {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands) {
    summaries += fmt::format("      {}\n", zshQuoted(fmt::format("{}:{}", command.name, command.summary)));
    cases += fmt::format("    {}) _arguments '--help[show the arguments]'", command.name);
    for (const Argument& argument : command.arguments) cases += " " + zshQuoted(zshSpecification(argument));
    cases += " ;;\n";
  }
  return fmt::format(R"sh(#compdef irnav
_irnav() {{
  if ((CURRENT == 2)); then
    local -a summaries=(
{}    )
    _describe command summaries
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# Loaded from fpath, or sourced.
if [[ $funcstack[1] == _irnav ]]; then _irnav "$@"; else compdef _irnav irnav; fi
)sh",
                     summaries, cases);
}

std::string fishLine(const Command& command, const Argument& argument) {
  std::string line = fmt::format("complete -c irnav -n '__irnav_command_is {}'", command.name);
  if (!isPositional(argument)) {
    line += fmt::format(" -l {} -d '{}'", dashed(argument.name), escaped(argument.help, "\\'"));
    if (argument.type != Type::Flag) line += takesPath(argument) ? " -r" : " -x";
  }
  if (takesPath(argument)) line += " -F";
  if (const std::string choices = choicesOf(argument); !choices.empty()) line += " -a '" + choices + "'";
  return line + "\n";
}

std::string fishScript(const std::vector<Command>& commands) {
  std::string script = R"sh(function __irnav_command_is
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
complete -c irnav -f
complete -c irnav -l help -d 'show the arguments'
)sh";
  for (const Command& command : commands) {
    script += fmt::format("complete -c irnav -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                          escaped(command.summary, "\\'"));
    for (const Argument& argument : command.arguments) script += fishLine(command, argument);
  }
  return script;
}

}  // namespace

std::string completionScript(std::string_view shell, const std::vector<Command>& commands) {
  if (shell == "bash") return bashScript(commands);
  if (shell == "zsh") return zshScript(commands);
  if (shell == "fish") return fishScript(commands);
  throw BadRequest(fmt::format("no completions for '{}': the shells are bash, zsh and fish", shell));
}

}  // namespace irnav
