#pragma once

namespace irnav {

// Parses the arguments, runs the subcommand, and returns the exit status.
int runCommandLine(int argc, char** argv);

}  // namespace irnav
