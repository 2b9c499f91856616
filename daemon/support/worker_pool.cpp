#include "support/worker_pool.h"

#include <system_error>

#include "support/error.h"

namespace irnav {

WorkerPool::WorkerPool(size_t queryThreads, size_t backgroundThreads) {
  laneOf(Task::Priority::Query).mostThreads = queryThreads;
  laneOf(Task::Priority::Background).mostThreads = backgroundThreads;
}

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  for (Lane& lane : lanes_) {
    lane.wakeUp.notify_all();
    for (std::thread& thread : lane.threads) thread.join();
  }
}

void WorkerPool::submit(Task::Priority priority, std::function<void()> work) {
  Lane& lane = laneOf(priority);
  {
    const std::scoped_lock lock(mutex_);
    if (lane.waiting.size() >= lane.idleThreads && lane.threads.size() < lane.mostThreads) addThread(lane);
    lane.waiting.push_back(std::move(work));
  }
  lane.wakeUp.notify_one();
}

void WorkerPool::addThread(Lane& lane) {
  try {
    lane.threads.emplace_back([this, &lane] { drain(lane); });
  } catch (const std::system_error&) {
    if (lane.threads.empty()) throw Error("cannot start a thread: this user has too many (see `ulimit -u`)");
  }
}

void WorkerPool::drain(Lane& lane) {
  std::unique_lock lock(mutex_);
  while (true) {
    ++lane.idleThreads;
    lane.wakeUp.wait(lock, [&] { return stopping_ || !lane.waiting.empty(); });
    --lane.idleThreads;
    if (stopping_) return;
    std::function<void()> work = std::move(lane.waiting.front());
    lane.waiting.pop_front();
    lock.unlock();
    work();
    work = nullptr;
    lock.lock();
  }
}

}  // namespace irnav
