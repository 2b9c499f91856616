// `irnav demo`: a first look that needs no dump of one's own, and changes no editor's configuration.
#pragma once

#include <string>

namespace irnav {

// Unpacks the example into `folder`, or into the user's cache if that is empty, and opens it in Neovim or
// Vim. Without either, or without a terminal, it asks two questions on the command line. Gives the exit
// status.
int runDemo(const std::string& folder);

}  // namespace irnav
