// The link between long work and whoever waits for it.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string_view>

namespace irnav {

class Task {
 public:
  enum class Priority : unsigned char { Query, Background };
  // Called on the working threads, possibly on several at once.
  using ProgressListener = std::function<void(std::string_view what, size_t done, size_t total)>;

  explicit Task(Priority priority = Priority::Query, ProgressListener listener = {});

  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  Priority priority() const { return priority_; }

  // Long work calls this every few milliseconds, holding no lock. It throws Cancelled once cancelled, and
  // makes background work pause briefly while a query runs.
  void checkpoint() const;
  void progress(std::string_view what, size_t done, size_t total) const;

  // Marks a query as running, for as long as it lives.
  class Running {
   public:
    explicit Running(Priority priority);
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running();

   private:
    Priority priority_;
  };

 private:
  std::atomic<bool> cancelled_ = false;
  Priority priority_;
  ProgressListener listener_;
};

bool hasSpareCore(const Task& task);

// For a thread that is about to wait for another's result. While this lives, the loops that the thread is in
// go on with their next steps on its core.
class LentCore {
 public:
  explicit LentCore(const Task& task);
  LentCore(const LentCore&) = delete;
  LentCore& operator=(const LentCore&) = delete;
  ~LentCore();

 private:
  Task::Priority priority_;
};

// Runs work(0) to work(count - 1) on all cores, starting them in order, and rethrows the first exception.
// With `what`, reports progress after each.
void parallelFor(size_t count, const Task& task, const std::function<void(size_t)>& work,
                 std::string_view what = {});

}  // namespace irnav
