#include "frontends/cli/pager.h"

#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace irnav {

bool overflowsTerminal(const Page& page) {
  winsize size = {};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return false;
  size_t rows = 0;
  for (const Page::Line& line : page.lines()) rows += line.empty() ? 1 : (line.width() - 1) / size.ws_col + 1;
  return rows >= size.ws_row;  // The prompt needs a row too.
}

bool showInPager(std::string_view text) {
  // The shell gives 126 for a command that cannot be run, and 127 for one that is missing.
  constexpr int kCannotRun = 126;
  constexpr int kMissing = 127;
  const char* chosen = std::getenv("IRNAV_PAGER");
  if (chosen == nullptr) chosen = std::getenv("PAGER");
  const std::string command =
      chosen == nullptr ? "command -v less >/dev/null || exit 127; exec less" : chosen;
  if (command.empty()) return false;
  setenv("LESS", "FRX", 0);
  setenv("LV", "-c", 0);
  // NOLINTNEXTLINE(bugprone-command-processor,clang-analyzer-optin.taint.GenericTaint): it is the user's own
  FILE* pager = popen(command.c_str(), "w");
  if (pager == nullptr) return false;
  // The user may leave before the end, and Ctrl-C is the pager's to handle.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  std::fwrite(text.data(), 1, text.size(), pager);
  const int status = pclose(pager);
  return !WIFEXITED(status) || (WEXITSTATUS(status) != kCannotRun && WEXITSTATUS(status) != kMissing);
}

}  // namespace irnav
