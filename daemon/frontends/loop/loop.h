// A libuv loop with its workers. The loop's thread only moves bytes and keeps time; whatever may touch the
// disk goes to a worker, which posts its result back. Everything but post() belongs to the loop's thread.
#pragma once

#include <uv.h>

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "support/task.h"

namespace irnav {

class MemoryGuard;
class WorkerPool;

// libuv uses a handle until its close callback, so the memory outlives the owner. `data` is null by then.
struct HandleCloser {
  void operator()(void* handle) const;
};
template <typename T>
using Handle = std::unique_ptr<T, HandleCloser>;

// Throws an Error such as "cannot listen: too many open files" if `status` is a libuv error.
void checkStatus(int status, std::string_view action);

class Loop {
 public:
  explicit Loop(size_t memoryLimit);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();  // waits for running workers, so cancel their tasks first

  // Until stop(), SIGTERM, SIGINT or SIGHUP. A second signal ends the process as usual.
  void run();
  void stop();

  void submit(Task::Priority priority, std::function<void()> work);
  void post(std::function<void()> callback);
  MemoryGuard& memoryGuard() { return *memoryGuard_; }

  // A listener for a Task that passes its first and last report, and ten a second, to the loop's thread.
  using Progress = std::function<void(const std::string& what, size_t done, size_t total)>;
  Task::ProgressListener relay(Progress progress);

  template <typename T, typename... Arguments>
  Handle<T> open(void* owner, int (*initialise)(uv_loop_t*, T*, Arguments...), Arguments... arguments) {
    auto memory = std::make_unique<uv_any_handle>();
    checkStatus(initialise(&loop_, reinterpret_cast<T*>(memory.get()), arguments...), "start the event loop");
    memory->handle.data = owner;
    return Handle<T>(reinterpret_cast<T*>(memory.release()));
  }

 private:
  void runPosted();

  uv_loop_t loop_{};
  std::mutex mutex_;
  std::vector<std::function<void()>> posted_;
  Handle<uv_async_t> wakeUp_;
  std::vector<Handle<uv_signal_t>> signals_;
  std::unique_ptr<WorkerPool> workers_;
  std::unique_ptr<MemoryGuard> memoryGuard_;
};

class Timer {
 public:
  Timer(Loop& loop, std::function<void()> callback);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() = default;

  void start(std::chrono::milliseconds delay);  // once; replaces an earlier start
  void stop();

 private:
  std::function<void()> callback_;
  Handle<uv_timer_t> handle_;
};

}  // namespace irnav
