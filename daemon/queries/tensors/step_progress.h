// Works through the tensors of each step on all cores. Steps are listed one at a time, so the total that it
// reports takes those to come to be as large as the present one.
#pragma once

#include <span>

#include "readers/tensors/tensor_dump.h"

namespace irnav {

class StepProgress {
 public:
  // Throws an Error if no dump has `firstStep` or a later one.
  StepProgress(const Task& task, std::string_view what, std::span<const tensors::TensorDump> dumps,
               std::optional<int64_t> firstStep);

  // For one step.
  void forEach(size_t count, const std::function<void(size_t)>& work);

 private:
  const Task& task_;
  std::string_view what_;
  size_t stepsLeft_ = 0;
  size_t done_ = 0;
};

}  // namespace irnav
