#include "frontends/cli/progress_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "support/text.h"

namespace irnav {
namespace {

constexpr std::chrono::milliseconds kFirstDrawing{500};  // for quicker work it would only flicker
constexpr std::chrono::milliseconds kRedrawing{100};

size_t errorColumns() {
  constexpr size_t kUsual = 80;
  winsize size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsual;
}

// A job in the background would draw over the prompt.
bool isInBackground() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

ProgressLine::ProgressLine() {
  const char* terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (terminal != nullptr && std::string_view(terminal) == "dumb")) return;
  try {
    painter_ = std::thread([this] { keepDrawing(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): at the user's limit, work without it
  }
}

void ProgressLine::wipe() {
  if (!painter_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    isWiped_ = true;
  }
  wiped_.notify_one();
  painter_.join();
}

Task::ProgressListener ProgressLine::listener() {
  if (!painter_.joinable()) return {};
  return [this](std::string_view what, size_t done, size_t total) {
    const std::scoped_lock lock(mutex_);
    report_ = {std::string(what), done, total};
  };
}

std::string ProgressLine::spell(const Report& report, std::chrono::milliseconds elapsed, size_t columns) {
  constexpr size_t kWidestBar = 30;
  constexpr size_t kNarrowestBar = 5;
  const std::string time = fmt::format("{:.1f} s", std::chrono::duration<double>(elapsed).count());
  std::string line = fmt::format("working  {}", time);
  if (report.total == 0 && !report.what.empty()) {
    line = fmt::format("{}  {}", report.what, time);
  } else if (report.done < report.total) {
    const std::string total = std::to_string(report.total);
    const std::string count = fmt::format("{:>{}}/{}  {}", report.done, total.size(), total, time);
    const size_t taken = report.what.size() + count.size() + std::string_view(" []  ").size();
    const size_t width = std::min(kWidestBar, columns - std::min(columns, taken));
    const auto filled = static_cast<size_t>(static_cast<double>(report.done) /
                                            static_cast<double>(report.total) * static_cast<double>(width));
    line = width < kNarrowestBar
               ? fmt::format("{} {}", report.what, count)
               : fmt::format("{} [{:<{}}] {}", report.what, std::string(filled, '='), width, count);
  }
  return std::string(leadingCells(printable(line), columns - 1));
}

void ProgressLine::keepDrawing() {
  const auto start = std::chrono::steady_clock::now();
  bool isShown = false;
  std::unique_lock lock(mutex_);
  for (auto pause = kFirstDrawing; !wiped_.wait_for(lock, pause, [&] { return isWiped_; });
       pause = kRedrawing) {
    if (isInBackground()) continue;
    const auto elapsed =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    std::fputs(fmt::format("\r{}\x1B[K", spell(report_, elapsed, errorColumns())).c_str(), stderr);
    isShown = true;
  }
  if (isShown) std::fputs("\r\x1B[K", stderr);
}

}  // namespace irnav
