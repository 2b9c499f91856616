#include "support/task.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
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
  if (budget.fetch_sub(1) > 0) return true;
  ++budget;
  return false;
}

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

void parallelFor(size_t count, const Task& task, const std::function<void(size_t)>& work,
                 std::string_view what) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t done = 0;
  std::exception_ptr failure;
  const auto drain = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) {
        task.checkpoint();
        work(index);
        if (what.empty()) continue;
        const std::scoped_lock lock(mutex);
        task.progress(what, ++done, count);
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };

  std::atomic<int>& budget = spareThreads(task.priority());
  std::vector<std::thread> threads;
  while (threads.size() + 1 < count && takeOne(budget)) {
    try {
      threads.emplace_back([&] {
        drain();
        ++budget;
      });
    } catch (const std::system_error&) {  // at the user's process limit, work with the threads we have
      ++budget;
      break;
    }
  }
  drain();
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace irnav
