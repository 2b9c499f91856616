#include "queries/tensors/step_progress.h"

#include <fmt/format.h>

#include <chrono>
#include <mutex>

#include "support/error.h"

namespace irnav {

StepProgress::StepProgress(const Task& task, std::string_view what,
                           std::span<const tensors::TensorDump> dumps, std::optional<int64_t> firstStep)
    : task_(task), what_(what) {
  for (const tensors::TensorDump& dump : dumps)
    stepsLeft_ += std::distance(dump.steps.lower_bound(firstStep.value_or(0)), dump.steps.end());
  if (stepsLeft_ == 0) {
    throw Error(fmt::format("the last step in {} is {}", dumps[0].top, dumps[0].steps.rbegin()->first));
  }
}

void StepProgress::forEach(size_t count, const std::function<void(size_t)>& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(20);
  const size_t total = done_ + count * std::max<size_t>(stepsLeft_, 1);
  std::atomic<size_t> done = done_;
  std::mutex mutex;
  Clock::time_point last = Clock::now();
  parallelFor(count, task_, [&](size_t at) {
    work(at);
    ++done;
    const std::unique_lock lock(mutex, std::try_to_lock);
    if (!lock || Clock::now() - last < kPause) return;
    last = Clock::now();
    task_.progress(what_, done, total);
  });
  done_ += count;
  stepsLeft_ -= stepsLeft_ > 0 ? 1 : 0;
  task_.progress(what_, done_, total);
}

}  // namespace irnav
