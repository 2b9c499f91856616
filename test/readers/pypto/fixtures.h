// Writes dumps as PyPTO's schema describes them: keys sorted, one value on each line. Nothing here comes from
// a run of PyPTO.
#pragma once

#include <string>
#include <vector>

namespace irnav::testing {

struct PyptoOperation {
  int magic;
  std::string opcode;
  std::vector<int> inputs;
  std::vector<int> outputs;
  int line = 0;
};

struct PyptoTensor {
  int magic;
  std::vector<int> shape = {16, 64};
  int memory = 0;
  int datatype = 7;
  std::string symbol;  // set on inputs and outputs
};

struct PyptoFunction {
  std::string name = "TENSOR_scale_2";
  int magic = 2;
  std::vector<PyptoOperation> operations;
  std::vector<PyptoTensor> tensors;
};

std::string pyptoDump(const PyptoFunction& function, bool oneLine = false);

// Two tiles of x are scaled and assembled into y, which is then cast.
PyptoFunction tiledFunction();

}  // namespace irnav::testing
