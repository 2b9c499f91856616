#include "frontends/setup/host.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread runs
  return value == nullptr ? "" : value;
}

std::string inHome(std::string_view name) {
  const std::string home = environmentValue("HOME");
  if (home.empty()) throw Error("HOME is not set, so irnav cannot tell where your files belong");
  return joinPath(absolutePath(home), name);
}

std::string userFolder(const char* variable, std::string_view usual) {
  const std::string folder = environmentValue(variable);
  return folder.starts_with('/') ? folder : inHome(usual);
}

// The kernel hands a program the path that it was started by, and that works where /proc is not mounted.
std::string thisProgram() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return std::filesystem::weakly_canonical(absolutePath(reinterpret_cast<const char*>(getauxval(AT_EXECFN))));
}

std::optional<std::string> findOnPath(std::string_view name) {
  const std::string folders = environmentValue("PATH");
  for (const std::string_view folder : split(folders, ':')) {
    std::string path = joinPath(folder, name);
    if (folder.starts_with('/') && access(path.c_str(), X_OK) == 0 && !isFolder(path)) return path;
  }
  return std::nullopt;
}

int runProgram(const std::vector<std::string>& command) {
  std::vector<char*> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) words[i] = const_cast<char*>(command[i].c_str());
  std::fflush(stdout);
  pid_t child = 0;
  if (const int error = posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ); error != 0)
    throw Error(fmt::format("cannot run {}: {}", command[0], std::generic_category().message(error)));
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace irnav
