#pragma once

#include <chrono>
#include <mutex>

#include "support/task.h"

namespace irnav {

// Shows how far slow work is on the terminal's last line, and wipes it when destroyed. Silent without a
// terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  Task::ProgressListener listener();

 private:
  using Clock = std::chrono::steady_clock;
  std::mutex mutex_;
  Clock::time_point nextUpdate_ = Clock::now() + std::chrono::milliseconds(200);
  bool shown_ = false;
};

}  // namespace irnav
