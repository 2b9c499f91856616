#include "support/overlap.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>
#include <vector>

namespace irnav {
namespace {

// A thread does whichever job is free, so one thread alone never waits.
class Overlap {
 public:
  Overlap(size_t slots, const std::function<bool(size_t)>& produce,
          const std::function<void(size_t)>& consume)
      : produce_(produce), consume_(consume), free_(slots) {
    std::iota(free_.begin(), free_.end(), 0);
  }

  void work() {
    std::unique_lock lock(mutex_);
    try {
      while (!failed_ && (!ended_ || !full_.empty())) {
        if (!consuming_ && !full_.empty()) {
          consumeOne(lock);
        } else if (!producing_ && !ended_ && !free_.empty()) {
          produceOne(lock);
        } else {
          changed_.wait(lock);
        }
      }
    } catch (...) {
      lock.lock();
      failed_ = true;
      changed_.notify_all();
      throw;
    }
  }

 private:
  void consumeOne(std::unique_lock<std::mutex>& lock) {
    const size_t slot = full_.front();
    consuming_ = true;
    lock.unlock();
    consume_(slot);
    lock.lock();
    consuming_ = false;
    full_.pop_front();
    free_.push_back(slot);
    changed_.notify_all();
  }

  void produceOne(std::unique_lock<std::mutex>& lock) {
    const size_t slot = free_.back();
    free_.pop_back();
    producing_ = true;
    lock.unlock();
    const bool more = produce_(slot);
    lock.lock();
    producing_ = false;
    ended_ = !more;
    full_.push_back(slot);
    changed_.notify_all();
  }

  const std::function<bool(size_t)>& produce_;
  const std::function<void(size_t)>& consume_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<size_t> free_;
  std::deque<size_t> full_;
  bool producing_ = false;
  bool consuming_ = false;
  bool ended_ = false;
  bool failed_ = false;
};

}  // namespace

void overlap(size_t slots, const Task& task, const std::function<bool(size_t)>& produce,
             const std::function<void(size_t)>& consume) {
  task.checkpoint();
  while (slots == 1 || !hasSpareCore(task)) {
    const bool more = produce(0);
    consume(0);
    if (!more) return;
  }
  Overlap shared(slots, produce, consume);
  parallelFor(2, task, [&](size_t /*thread*/) { shared.work(); });
}

}  // namespace irnav
