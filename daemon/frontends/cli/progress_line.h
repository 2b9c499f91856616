#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "support/task.h"

namespace irnav {

// Shows on the terminal's last line that slow work is going on: as a bar while the work reports a total, and
// otherwise as the time that has passed. Silent without a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  Task::ProgressListener listener();
  void wipe();  // for good

  struct Report {
    std::string what;
    size_t done = 0;
    size_t total = 0;
  };
  // It is narrower than `columns`, since a line that wraps cannot be wiped.
  static std::string spell(const Report& report, std::chrono::milliseconds elapsed, size_t columns);

 private:
  void keepDrawing();

  std::mutex mutex_;
  std::condition_variable wiped_;
  bool isWiped_ = false;
  Report report_;
  std::thread painter_;
};

}  // namespace irnav
