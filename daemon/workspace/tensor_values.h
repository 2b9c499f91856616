// Reads dumped tensors piece by piece through small buffers. Any thread may call these. Each throws an Error
// that names the file and what is wrong with it.
#pragma once

#include "readers/tensors/npy.h"
#include "readers/tensors/step_files.h"

namespace irnav {

struct DumpedTensor {
  const tensors::StepFiles& files;
  TensorId id;
};

struct TensorScan {
  Specials specials;
  std::optional<Shape> shape;
  uint64_t bytes = 0;
  bool isMislabelled = false;  // Its bytes are of a wider type than it says.
};

TensorScan scanTensor(DumpedTensor tensor, const Task& task);
ValueRange rangeOfTensor(DumpedTensor tensor, const Task& task);
Deviation compareTensors(DumpedTensor good, DumpedTensor bad, const Task& task);

}  // namespace irnav
