// `irnav setup EDITOR`: which files each editor gets, and where it looks for them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontends/setup/installation.h"

namespace irnav {

struct SetupRequest {
  std::string editor;
  std::string folder = {};  // If it is empty, the editor's usual folder is meant.
  std::string program;      // This is the irnav that the editor will start.
  bool undo = false;
  bool dryRun = false;
};

// Gives the lines of a report.
std::vector<std::string> setUpEditor(const SetupRequest& request);

// The plugin for "neovim" or "vim" as one folder for 'runtimepath', with a link to the program in it.
std::vector<InstalledFile> pluginFiles(std::string_view editor, std::string_view folder,
                                       const std::string& program);

}  // namespace irnav
