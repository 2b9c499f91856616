#include "support/task.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "support/error.h"

namespace irnav {
namespace {

std::atomic<int> runningQueries = 0;

// Reading the page cache stops scaling well before a training server runs out of cores.
constexpr int kMostThreads = 32;

int usableCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return kMostThreads;
  return std::clamp(CPU_COUNT(&allowed), 1, kMostThreads);
}

// Extra threads come out of one budget, so nested and concurrent loops do not multiply them.
// Background work has a budget of its own, so that it cannot starve a query.
std::atomic<int>& spareThreads(Task::Priority priority) {
  static std::atomic<int> forQueries = usableCores() - 1;
  static std::atomic<int> forBackground = usableCores() - 1;
  return priority == Task::Priority::Query ? forQueries : forBackground;
}

bool takeOne(std::atomic<int>& budget) {
  if (budget <= 0) return false;
  if (budget.fetch_sub(1) > 0) return true;
  ++budget;
  return false;
}

// It takes on threads before each step, so a core that another loop has left goes to this one.
class ParallelLoop {
 public:
  ParallelLoop(size_t count, const Task& task, const std::function<void(size_t)>& work, std::string_view what)
      : count_(count), task_(task), work_(work), what_(what), budget_(spareThreads(task.priority())) {}

  static void offerCoreToOpenLoops() {
    for (ParallelLoop* loop = innermost; loop != nullptr; loop = loop->outer_) loop->addThreads();
  }

  void run() {
    drain();
    std::unique_lock lock(mutex_);
    std::vector<std::thread> threads = std::move(threads_);  // None is added once every step has begun.
    lock.unlock();
    if (!threads.empty()) {
      ++budget_;  // While this thread only waits, the loops inside the last steps may have its core.
      for (std::thread& thread : threads) thread.join();
      --budget_;
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void drain() {
    ParallelLoop* const before = std::exchange(innermost, this);
    try {
      for (size_t index = next_++; index < count_; index = next_++) {
        task_.checkpoint();
        if (budget_ > 0) addThreads();
        work_(index);
        if (what_.empty()) continue;
        const std::scoped_lock lock(mutex_);
        task_.progress(what_, ++done_, count_);
      }
    } catch (...) {
      next_ = count_;
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
    innermost = before;
  }

  void addThreads() {
    const std::scoped_lock lock(mutex_);
    // Each thread holds the memory of its step, also while it waits.
    static const size_t kMostAdded = usableCores();
    while (mayAddThreads_ && next_ < count_ && threads_.size() < std::min(count_ - 1, kMostAdded) &&
           takeOne(budget_)) {
      try {
        threads_.emplace_back([this] {
          drain();
          ++budget_;
        });
      } catch (const std::system_error&) {  // at the user's process limit, work with the threads we have
        ++budget_;
        mayAddThreads_ = false;
      }
    }
  }

  static inline thread_local ParallelLoop* innermost = nullptr;

  ParallelLoop* outer_ = innermost;
  size_t count_;
  const Task& task_;
  const std::function<void(size_t)>& work_;
  std::string_view what_;
  std::atomic<int>& budget_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::vector<std::thread> threads_;
  bool mayAddThreads_ = true;
  size_t done_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

Task::Task(Priority priority, ProgressListener listener)
    : priority_(priority), listener_(std::move(listener)) {}

void Task::checkpoint() const {
  if (cancelled_) throw Cancelled();
  if (priority_ == Priority::Query) return;
  // Bounded, since a steady stream of queries must not stop background work for good.
  for (int pause = 0; pause < 4 && runningQueries > 0; ++pause) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

void Task::progress(std::string_view what, size_t done, size_t total) const {
  if (listener_) listener_(what, done, total);
}

Task::Running::Running(Priority priority) : priority_(priority) {
  if (priority_ == Priority::Query) ++runningQueries;
}

Task::Running::~Running() {
  if (priority_ == Priority::Query) --runningQueries;
}

bool hasSpareCore(const Task& task) { return spareThreads(task.priority()) > 0; }

LentCore::LentCore(const Task& task) : priority_(task.priority()) {
  ++spareThreads(priority_);
  ParallelLoop::offerCoreToOpenLoops();
}

LentCore::~LentCore() { --spareThreads(priority_); }

void parallelFor(size_t count, const Task& task, const std::function<void(size_t)>& work,
                 std::string_view what) {
  ParallelLoop(count, task, work, what).run();
}

}  // namespace irnav
