#include "frontends/cli/progress_line.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace irnav {

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs("\r\x1B[K", stderr);
}

Task::ProgressListener ProgressLine::listener() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](std::string_view what, size_t done, size_t total) {
    const std::scoped_lock lock(mutex_);
    if (Clock::now() < nextUpdate_) return;
    nextUpdate_ = Clock::now() + std::chrono::milliseconds(80);
    shown_ = true;
    std::fputs(fmt::format("\r\x1B[K{}: {} of {}", what, done, total).c_str(), stderr);
  };
}

}  // namespace irnav
