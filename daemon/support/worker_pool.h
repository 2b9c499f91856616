// Threads for work that may block. Each priority has threads of its own, so a query never waits in line
// behind indexing. They start on demand: a daemon with one editor runs two or three.
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "support/task.h"

namespace irnav {

class WorkerPool {
 public:
  WorkerPool(size_t queryThreads, size_t backgroundThreads);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();  // waits for the work that has started, and drops the rest

  // `work` must not throw. Work of one priority starts in order.
  void submit(Task::Priority priority, std::function<void()> work);

 private:
  struct Lane {
    std::deque<std::function<void()>> waiting;
    std::vector<std::thread> threads;
    std::condition_variable wakeUp;
    size_t mostThreads = 0;
    size_t idleThreads = 0;
  };

  Lane& laneOf(Task::Priority priority) { return lanes_[static_cast<size_t>(priority)]; }
  void addThread(Lane& lane);
  void drain(Lane& lane);

  std::mutex mutex_;
  std::array<Lane, 2> lanes_;
  bool stopping_ = false;
};

}  // namespace irnav
