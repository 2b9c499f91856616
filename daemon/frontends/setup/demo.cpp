#include "frontends/setup/demo.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <vector>

#include "frontends/setup/bundle.h"
#include "frontends/setup/editors.h"
#include "frontends/setup/host.h"
#include "frontends/setup/installation.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

// This is the MatMul of the layer fc2, after the first round of optimisation.
constexpr const char* kDemoStage = "opt_pass_2_opt_a_0016.ir";
constexpr int kDemoLine = 275;

void unpackDemo(const std::string& folder, const std::string& program) {
  Installation demo = {.folder = folder, .receipt = ".irnav-demo.json"};
  for (const BundledFile& file : bundledFiles("examples"))
    demo.files.push_back({std::string(file.name), std::string(file.content)});
  for (const char* editor : {"neovim", "vim"}) {
    for (InstalledFile& file : pluginFiles(editor, joinPath(".plugins", editor), program))
      demo.files.push_back(std::move(file));
  }
  install(demo, false);
}

// Servers often have a Neovim that is too old for the plugin, or a Vim that was built without scripts.
std::optional<std::string> findDemoEditor(const char* name, std::string_view feature) {
  auto path = findOnPath(name);
  const std::string check = fmt::format("if has('{}') | quit | endif", feature);
  if (path && runProgram({*path, "-u", "NONE", "-i", "NONE", "-es", "-c", check, "-c", "cquit"}) == 0)
    return path;
  return std::nullopt;
}

int openDemo(const std::string& editor, std::string_view plugin, std::string_view keys) {
  return runProgram(
      {editor, "--clean", "-R", "--cmd",
       fmt::format("let &rtp = escape(fnamemodify('../../.plugins/{}', ':p'), ',') . ',' . &rtp", plugin),
       "-c", "set number nowrap laststatus=2", "-c", fmt::format("normal! {}G^zz", kDemoLine), "-c",
       fmt::format("echo '{}'", keys), kDemoStage});
}

int askOnTheCommandLine(const std::string& program) {
  const std::string place = fmt::format("{}:{}", kDemoStage, kDemoLine);
  for (const char* question : {"describe", "history"}) {
    fmt::print("\n$ irnav {} {}\n", question, place);
    if (const int status = runProgram({program, question, place}); status != 0) return status;
  }
  fmt::print("\nTry `irnav stages . --changed` in that folder. `irnav --help` lists the rest.\n");
  return 0;
}

}  // namespace

int runDemo(const std::string& folder) {
  const std::string program = thisProgram();
  const std::string home =
      folder.empty() ? joinPath(userFolder("XDG_CACHE_HOME", ".cache"), "irnav/demo") : folder;
  unpackDemo(home, program);
  const std::string dump = absolutePath(joinPath(home, "lenet/dump"));
  if (chdir(dump.c_str()) != 0) throwFileError(dump, errno);
  fmt::print("One training step of LeNet, dumped after each pass, is in {}\n", printable(dump));

  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
    if (const auto neovim = findDemoEditor("nvim", "nvim-0.10"))
      return openDemo(*neovim, "neovim", "gd definition  grr uses  K describe  ]s [s stages  :help irnav");
    if (const auto vim = findDemoEditor("vim", "packages"))
      return openDemo(*vim, "vim", "gd definition  ]s [s next and previous stage  :help irnav");
  }
  return askOnTheCommandLine(program);
}

}  // namespace irnav
