// What `setup` and `demo` ask of the machine: the user's folders, and other programs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irnav {

// Empty if the variable is not set.
std::string environmentValue(const char* name);

// Throws if HOME is not set.
std::string inHome(std::string_view name);

// The folder that an XDG variable names, or else its usual place in the home folder.
std::string userFolder(const char* variable, std::string_view usual);

// The running program's own file.
std::string thisProgram();

std::optional<std::string> findOnPath(std::string_view name);

// Runs a program on this one's terminal, and gives its exit status. `command` starts with its path.
int runProgram(const std::vector<std::string>& command);

}  // namespace irnav
