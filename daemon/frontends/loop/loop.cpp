#include "frontends/loop/loop.h"

#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "frontends/loop/memory_guard.h"
#include "support/error.h"
#include "support/worker_pool.h"

namespace irnav {
namespace {

// More than there are cores: a few slow questions must not hold up a quick one.
constexpr size_t kQueryThreads = 24;
constexpr size_t kBackgroundThreads = 4;
constexpr uint64_t kProgressIntervalNs = 100'000'000;

}  // namespace

void HandleCloser::operator()(void* handle) const {
  auto* closing = static_cast<uv_handle_t*>(handle);
  closing->data = nullptr;
  uv_close(closing, [](uv_handle_t* closed) { delete reinterpret_cast<uv_any_handle*>(closed); });
}

void checkStatus(int status, std::string_view action) {
  if (status < 0) throw Error(fmt::format("cannot {}: {}", action, uv_strerror(status)));
}

Loop::Loop(size_t memoryLimit) : workers_(std::make_unique<WorkerPool>(kQueryThreads, kBackgroundThreads)) {
  std::signal(SIGPIPE, SIG_IGN);
  checkStatus(uv_loop_init(&loop_), "start the event loop");
  const uv_async_cb onPost = [](uv_async_t* handle) { static_cast<Loop*>(handle->data)->runPosted(); };
  wakeUp_ = open(this, uv_async_init, onPost);
  memoryGuard_ = std::make_unique<MemoryGuard>(*this, memoryLimit);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(number, nullptr, &inherited);
    if (number == SIGHUP && inherited.sa_handler == SIG_IGN) continue;  // under nohup
    uv_signal_start(
        signals_.emplace_back(open(this, uv_signal_init)).get(),
        [](uv_signal_t* handle, int /*number*/) { static_cast<Loop*>(handle->data)->stop(); }, number);
  }
}

Loop::~Loop() {
  signals_.clear();
  workers_.reset();
  posted_.clear();
  memoryGuard_.reset();
  wakeUp_.reset();
  while (uv_loop_close(&loop_) == UV_EBUSY) uv_run(&loop_, UV_RUN_NOWAIT);
}

void Loop::run() { uv_run(&loop_, UV_RUN_DEFAULT); }

void Loop::stop() { uv_stop(&loop_); }

void Loop::submit(Task::Priority priority, std::function<void()> work) {
  workers_->submit(priority, std::move(work));
}

void Loop::post(std::function<void()> callback) {
  {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(std::move(callback));
  }
  uv_async_send(wakeUp_.get());
}

void Loop::runPosted() {
  std::vector<std::function<void()>> callbacks;
  {
    const std::scoped_lock lock(mutex_);
    callbacks.swap(posted_);
  }
  for (const auto& callback : callbacks) callback();
}

Task::ProgressListener Loop::relay(Progress progress) {
  auto dueAt = std::make_shared<std::atomic<uint64_t>>(0);
  return [this, dueAt, progress = std::move(progress)](std::string_view what, size_t done, size_t total) {
    const uint64_t now = uv_hrtime();
    if (done < total && now < *dueAt) return;
    *dueAt = now + kProgressIntervalNs;
    post([progress, what = std::string(what), done, total] { progress(what, done, total); });
  };
}

Timer::Timer(Loop& loop, std::function<void()> callback)
    : callback_(std::move(callback)), handle_(loop.open(this, uv_timer_init)) {}

void Timer::start(std::chrono::milliseconds delay) {
  uv_timer_start(
      handle_.get(), [](uv_timer_t* handle) { static_cast<Timer*>(handle->data)->callback_(); },
      static_cast<uint64_t>(delay.count()), 0);
}

void Timer::stop() { uv_timer_stop(handle_.get()); }

}  // namespace irnav
