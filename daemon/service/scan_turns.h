// Opening a file in an editor starts several questions about it at once. Without turns, each would scan the
// same stage, and hold its own copy while it did.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

#include "support/error.h"
#include "support/hash.h"
#include "support/task.h"

namespace irnav {

class ScanTurns {
  struct Scan {
    Hash stage;
    Task::Priority priority;
  };

 public:
  // Waits while another thread scans this stage. A query never waits for background work, which would be
  // pausing for that very query.
  class Turn {
   public:
    Turn(ScanTurns& turns, Hash stage, const Task& task) : turns_(turns) {
      const auto isAhead = [&](const Scan& scan) {
        return scan.stage == stage && scan.priority <= task.priority();
      };
      std::unique_lock lock(turns.mutex_);
      while (!turns.ended_.wait_for(lock, std::chrono::milliseconds(10),
                                    [&] { return std::ranges::none_of(turns.scans_, isAhead); })) {
        if (task.cancelled()) throw Cancelled();
      }
      own_ = turns.scans_.insert(turns.scans_.end(), {stage, task.priority()});
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      const std::scoped_lock lock(turns_.mutex_);
      turns_.scans_.erase(own_);
      turns_.ended_.notify_all();
    }

   private:
    ScanTurns& turns_;
    std::list<Scan>::iterator own_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::list<Scan> scans_;
};

}  // namespace irnav
