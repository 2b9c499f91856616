// Opening a file in an editor starts several questions about it at once. Without turns, each would do the
// same reading, and hold its own copy while it did.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>

#include "support/error.h"
#include "support/hash.h"
#include "support/task.h"

namespace irnav {

class Turns {
  struct Work {
    Hash key;
    Task::Priority priority;
  };

 public:
  // Waits while another thread works on this key. A query never waits for background work, which would be
  // pausing for that very query.
  class Turn {
   public:
    Turn(Turns& turns, Hash key, const Task& task) : turns_(turns) {
      const auto isAhead = [&](const Work& work) {
        return work.key == key && work.priority <= task.priority();
      };
      std::optional<LentCore> lent;
      std::unique_lock lock(turns.mutex_);
      if (std::ranges::any_of(turns.running_, isAhead)) {
        lock.unlock();
        lent.emplace(task);
        lock.lock();
      }
      while (!turns.ended_.wait_for(lock, std::chrono::milliseconds(10),
                                    [&] { return std::ranges::none_of(turns.running_, isAhead); })) {
        if (task.cancelled()) throw Cancelled();
      }
      own_ = turns.running_.insert(turns.running_.end(), {key, task.priority()});
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      const std::scoped_lock lock(turns_.mutex_);
      turns_.running_.erase(own_);
      turns_.ended_.notify_all();
    }

   private:
    Turns& turns_;
    std::list<Work>::iterator own_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::list<Work> running_;
};

}  // namespace irnav
