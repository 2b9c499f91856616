// One run of one kernel graph: its dumped kernels in the order of cause and effect, each with the tensors
// that it read and wrote, and with where each operand came from.
#pragma once

#include <span>
#include <vector>

#include "model/tensor.h"
#include "model/traits.h"

namespace irnav {

using CallId = uint32_t;

// What reaches one operand of a kernel, behind any plumbing.
struct Feed {
  enum class Kind : uint8_t { Unknown, Constant, Weight, Input, Kernel };
  Kind kind = Kind::Unknown;
  bool isUpdated = false;   // The kernel writes it in place, and `tensor` shows it afterwards.
  NodeId node = kNone;      // the parameter or the kernel
  CallId call = kNone;      // of that kernel, if it was dumped
  uint32_t result = 0;      // which of that call's results, or of its own kernel's if it is updated
  TensorId tensor = kNone;  // If the operand itself was not dumped, this is that result.

  bool isFromOutside() const { return kind == Kind::Constant || kind == Kind::Weight || kind == Kind::Input; }
};

struct KernelCall {
  uint32_t kernel = 0;  // in the step
  NodeId node = kNone;  // kNone if the graph has none of that name
  std::vector<Feed> operands = {};
  // Its outputs by slot, and then the operands that it updates. kNone where one was not dumped.
  std::vector<TensorId> results = {};
  uint32_t outputs = 0;
  Role role = Role::Compute;
  bool isRead = false;  // Every kernel that reads its results was dumped.
};

struct GraphRun {
  int64_t graph = 0;
  uint32_t round = 0;  // A graph in a loop runs several times in one step.
  uint64_t time = 0;
  std::vector<KernelCall> calls = {};
  std::vector<Feed> returned = {};
  std::vector<std::pair<NodeId, TensorId>> parameters = {};  // as the step left them
};

// The runs of one graph in a step. `nodes` gives each kernel of the step its node. `program` is null where
// there is no graph, and the calls are then in the order of their times.
std::vector<GraphRun> graphRunsOf(const DumpedStep& step, int64_t graph, std::span<const NodeId> nodes,
                                  const Program* program, const std::vector<bool>& unreadable = {});

}  // namespace irnav
