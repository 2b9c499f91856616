// statistic.csv, which Ascend and GPU write in place of the tensors: one row of figures for each.
#pragma once

#include <functional>

#include "model/tensor.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::tensors {

struct StatisticsRow {
  std::string_view op;
  std::string_view kernel;
  DumpedStep::Tensor tensor;
  uint32_t line = 0;
  ValueRange range;
};

// Calls `visit` for each row, and `reject` with the cause for each that cannot be read. Throws an Error if
// the file is no such table.
void readStatistics(const Source& file, const Task& task, const std::function<void(StatisticsRow)>& visit,
                    const std::function<void(std::string)>& reject);

}  // namespace irnav::tensors
