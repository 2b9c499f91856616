#include "frontends/setup/editors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "frontends/setup/bundle.h"
#include "frontends/setup/disk.h"
#include "frontends/setup/helix_languages.h"
#include "frontends/setup/host.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view kPackage = "pack/irnav/start/irnav";

// lazy.nvim turns packages off, but it still runs the scripts in this folder's plugin/.
constexpr std::string_view kNeovimLoader =
    R"lua(-- Written by `irnav setup neovim`, for plugin managers that turn packages off.
local site = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
if #vim.api.nvim_get_runtime_file("lua/irnav/init.lua", false) == 0 then
  vim.opt.runtimepath:append(site .. "/pack/irnav/start/irnav")
  dofile(site .. "/pack/irnav/start/irnav/plugin/irnav.lua")
end
)lua";

std::vector<InstalledFile> filesFromBundle(std::string_view editor, std::string_view folder) {
  std::vector<InstalledFile> files;
  for (const BundledFile& file : bundledFiles(editor))
    files.push_back({joinPath(folder, file.name), std::string(file.content)});
  // A plain build leaves out the extensions that take Rust or Node.js to make.
  if (files.empty()) {
    throw Error(fmt::format(
        "this irnav was built without the extension for {0}. Use the program that scripts/dist makes, or run "
        "scripts/package-{0} and then scripts/setup",
        editor));
  }
  return files;
}

// The bare name where PATH leads to this program, since that survives an upgrade into another folder.
std::string commandForProgram(const std::string& program) {
  std::error_code ignored;
  return std::filesystem::equivalent(findOnPath("irnav").value_or(""), program, ignored) ? "irnav" : program;
}

std::string dataFolder(std::string_view name) {
  return joinPath(userFolder("XDG_DATA_HOME", ".local/share"), name);
}
std::string configFolder(std::string_view name) {
  return joinPath(userFolder("XDG_CONFIG_HOME", ".config"), name);
}

std::string neovimFolder() {
  const std::string name = environmentValue("NVIM_APPNAME");
  return dataFolder((name.empty() ? "nvim" : name) + "/site");
}

// Vim reads ~/.config/vim only if its one vimrc is there.
std::string vimFolder() {
  const bool isClassic = stampOf(inHome(".vimrc")) || stampOf(inHome(".vim/vimrc"));
  return !isClassic && stampOf(configFolder("vim/vimrc")) ? configFolder("vim") : inHome(".vim");
}

Lines planNeovim(Installation& installation, const std::string& program) {
  installation.files = pluginFiles("neovim", kPackage, program);
  installation.files.push_back({"plugin/irnav_package.lua", std::string(kNeovimLoader)});
  return {};
}

Lines planVim(Installation& installation, const std::string& program) {
  installation.files = pluginFiles("vim", kPackage, program);
  return {};
}

Lines planHelix(Installation& installation, const std::string& program) {
  const std::string path = joinPath(installation.folder, installation.sharedFile);
  HelixLanguages languages = withIrnav(readIfPresent(path).value_or(""), path, commandForProgram(program));
  installation.files = filesFromBundle("helix", "runtime");
  installation.files.push_back({installation.sharedFile, languages.text});
  for (const std::string& entry : languages.kept) languages.changes.push_back("kept " + entry);
  return languages.changes;
}

// An extension can see only its own folder under work/, so that is where it looks for the program.
Lines planZed(Installation& installation, const std::string& program) {
  if (readLinkIfPresent(joinPath(installation.folder, "extensions/installed/irnav")))
    throw Error("Zed has irnav as a dev extension: uninstall that in Zed first; nothing was changed");
  installation.files = filesFromBundle("zed", "extensions/installed/irnav");
  installation.files.push_back({"extensions/work/irnav/irnav", program, true});
  return {};
}

Lines planVscode(Installation& installation, const std::string& program) {
  installation.files = filesFromBundle("vscode", "vscode");
  installation.files.push_back({"vscode/irnav", program, true});
  return {};
}

struct Editor {
  std::string_view name;
  std::string_view title;
  std::string (*usualFolder)();
  // Lists the installation's files, and gives remarks on the last of them.
  Lines (*plan)(Installation&, const std::string& program);
  std::string_view keys;
};

constexpr std::array kEditors = {
    Editor{"neovim", "Neovim", neovimFolder, planNeovim,
           "gd definition, K describe, ]s [s stages, :help irnav"},
    Editor{"vim", "Vim", vimFolder, planVim, "gd definition, ]s [s stages, :help irnav"},
    Editor{"helix", "Helix", [] { return configFolder("helix"); }, planHelix,
           "gd definition, gr references, gi next stage, gD previous stage"},
    Editor{"zed", "Zed", [] { return dataFolder("zed"); }, planZed,
           "F12 definition, Shift+F12 next stage, Ctrl+. for more"},
    Editor{"vscode", "VS Code", [] { return dataFolder("irnav"); }, planVscode,
           "F12 definition, Alt+] Alt+[ stages, Ctrl+. for more"},
};

// VS Code keeps its own list of extensions, so its command line has to do the installing.
Lines tellVscode(const SetupRequest& request, const std::string& folder) {
  const std::string package = joinPath(folder, "vscode/irnav.vsix");
  Lines report;
  for (const char* name : {"code", "code-insiders", "codium", "code-server"}) {
    const auto code = findOnPath(name);
    if (!code) continue;
    const Lines command = request.undo ? Lines{*code, "--uninstall-extension", "irnav.irnav"}
                                       : Lines{*code, "--install-extension", package, "--force"};
    report.push_back(
        fmt::format("  {:<10} {}", request.dryRun ? "would run" : "ran", fmt::join(command, " ")));
    if (request.dryRun || runProgram(command) == 0) continue;
    // The user may have uninstalled the extension in the editor already.
    if (!request.undo) throw Error(fmt::format("{} could not install {}", *code, package));
    report.back() += " (it failed)";
  }
  if (!report.empty()) return report;
  if (request.undo)
    return {"There is no `code` on PATH, so uninstall irnav in VS Code's list of extensions."};
  return {"There is no `code` on PATH, so one step is left. In VS Code, run",
          "\"Extensions: Install from VSIX...\" and choose " + package};
}

// A plugin is dozens of files in a folder that is irnav's alone, and they are reported as one line.
Lines describeChanges(const std::vector<FileChange>& changes) {
  const auto pluginOf = [](const FileChange& change) -> std::string_view {
    for (const std::string_view folder : {kPackage, std::string_view("extensions/installed/irnav")}) {
      if (change.remark.empty() && isInside(change.name, folder)) return folder;
    }
    return {};
  };
  Lines lines;
  for (const FileChange& change : changes) {
    const std::string_view plugin = pluginOf(change);
    const auto count = std::count_if(changes.begin(), changes.end(), [&](const FileChange& other) {
      return !plugin.empty() && other.verb == change.verb && pluginOf(other) == plugin;
    });
    std::string line = count > 1 ? fmt::format("  {:<10} {}/ ({} files)", change.verb, plugin, count)
                                 : fmt::format("  {:<10} {}", change.verb, change.name);
    if (!change.remark.empty()) line += " (" + change.remark + ")";
    if (std::find(lines.begin(), lines.end(), line) == lines.end()) lines.push_back(line);
  }
  return lines;
}

Lines closingLines(const Editor& editor, const SetupRequest& request,
                   const std::vector<FileChange>& changes) {
  if (request.dryRun) return {"This was a dry run: nothing was written."};
  if (request.undo) return {fmt::format("Restart {}.", editor.title)};
  if (std::all_of(changes.begin(), changes.end(),
                  [](const FileChange& one) { return one.verb == "unchanged"; }))
    return {fmt::format("{} was already set up.", editor.title)};
  Lines lines;
  if (commandForProgram(request.program) != "irnav")
    lines.push_back(fmt::format("Run this again if you move {}.", request.program));
  lines.emplace_back("To take it all out again, add --undo.");
  lines.push_back(fmt::format("Restart {}. In a dump: {}.", editor.title, editor.keys));
  return lines;
}

}  // namespace

std::vector<InstalledFile> pluginFiles(std::string_view editor, std::string_view folder,
                                       const std::string& program) {
  std::vector<InstalledFile> files = filesFromBundle(editor, folder);
  files.push_back({joinPath(folder, "bin/irnav"), program, true});
  return files;
}

std::vector<std::string> setUpEditor(const SetupRequest& request) {
  const auto* editor = std::find_if(kEditors.begin(), kEditors.end(),
                                    [&](const Editor& one) { return one.name == request.editor; });
  if (editor == kEditors.end()) {
    throw BadRequest(
        fmt::format("no setup for '{}': the editors are neovim, vim, helix, zed and vscode", request.editor));
  }
  Installation installation = {.folder = request.folder.empty() ? editor->usualFolder() : request.folder,
                               .receipt = fmt::format(".irnav-{}.json", editor->name)};
  if (editor->name == "helix") {
    installation.sharedFile = "languages.toml";
    installation.withoutOurPart = [&](std::string_view text) {
      return withoutIrnav(text, joinPath(installation.folder, installation.sharedFile));
    };
  }
  const Lines remarks = request.undo ? Lines{} : editor->plan(installation, request.program);
  const auto changes = (request.undo ? uninstall : install)(installation, request.dryRun);
  if (changes.empty())
    return {fmt::format("Nothing to undo: irnav setup has no record in {}.", installation.folder)};

  Lines report = {fmt::format("In {}:", installation.folder)};
  const auto add = [&](const Lines& lines) { report.insert(report.end(), lines.begin(), lines.end()); };
  add(describeChanges(changes));
  for (const std::string& remark : remarks) report.push_back("               " + remark);
  if (editor->name == "vscode") add(tellVscode(request, installation.folder));
  add(closingLines(*editor, request, changes));
  return report;
}

}  // namespace irnav
