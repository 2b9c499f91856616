#include "support/graphviz.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>
#include <thread>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace irnav {
namespace {

// Files instead of pipes: neither side can block the other.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view text = {}) : file_(std::tmpfile(), &std::fclose) {
    const bool written =
        file_ && (text.empty() || std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
    if (!written || std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      throw Error("cannot write a temporary file for Graphviz: " +
                  lowerCase(std::generic_category().message(errno)));
    }
    fcntl(descriptor(), F_SETFD, FD_CLOEXEC);
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string text() const {
    std::string text;
    std::array<char, 16384> buffer{};
    for (ssize_t count = 0;
         (count = pread(descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(text.size()))) > 0;) {
      text.append(buffer.data(), count);
    }
    return text;
  }

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
};

pid_t startDot(const ScratchFile& input, const ScratchFile& output, const ScratchFile& errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  std::string program = "dot";
  std::string format = "-Tsvg";
  std::array<char*, 3> arguments = {program.data(), format.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "dot", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT)
    throw Error("SVG needs Graphviz's dot on the PATH: install graphviz, or use --format dot");
  if (failure != 0)
    throw Error("cannot run Graphviz's dot: " + lowerCase(std::generic_category().message(failure)));
  return child;
}

int waitFor(pid_t child, const Task& task) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(limits::kLayoutSeconds);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (task.cancelled() || std::chrono::steady_clock::now() > deadline) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      if (task.cancelled()) throw Cancelled();
      throw Error(fmt::format("Graphviz found no layout in {} seconds: lower --depth or --radius",
                              limits::kLayoutSeconds));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return status;
}

}  // namespace

std::string layOutAsSvg(const std::string& dot, const Task& task) {
  const ScratchFile input(dot);
  const ScratchFile output;
  const ScratchFile errors;
  const int status = waitFor(startDot(input, output, errors), task);
  std::string svg = output.text();
  // It also exits with 1 after mere trouble with a few arrows, when the picture is whole.
  if (WIFEXITED(status) && contains(svg, "</svg>")) return svg;
  throw Error("Graphviz's dot failed: " + shortened(trim(errors.text()), 300));
}

}  // namespace irnav
