// `irnav setup helix`: Helix has no plugins, so its parser, queries and language entry are copied into the
// user's configuration folder. The copies need neither the checkout nor the build folder afterwards.
#pragma once

#include <string>
#include <vector>

namespace irnav {

struct HelixSetup {
  std::string configFolder;  // holds languages.toml and runtime/
  std::string parser;        // the built mindir.so
  std::string command;       // how Helix should start this program
  bool dryRun = false;
};

// For this user and this copy of the program, whether it is in a build folder or installed.
HelixSetup defaultHelixSetup();

// Gives the lines of a report. Writes only what differs, and nothing if languages.toml cannot be extended.
std::vector<std::string> setUpHelix(const HelixSetup& setup);

}  // namespace irnav
