// The tensor dump of one process, joined to its kernel graphs. It is read a step at a time.
#pragma once

#include <mutex>

#include "analysis/tensors/graph_run.h"
#include "queries/common/kernel_graphs.h"
#include "queries/common/nodes.h"
#include "workspace/tensor_values.h"

namespace irnav {

struct TensorValues : ValueRange {
  Place file = {};  // Its line is set for a row of a table.
};

// One operand of a kernel, with its values where they were dumped.
struct OperandValues {
  uint32_t slot = 0;
  Feed::Kind kind = Feed::Kind::Unknown;
  bool updated = false;
  std::optional<NodeInfo> from = {};
  std::optional<TensorValues> values = {};
};

// One for each rank, or only that of `rank`. Throws an Error that says how to dump tensors if there are none,
// and one that names the choices if they are of several runs.
std::vector<tensors::TensorDump> tensorDumpsOfRun(Request& request, const std::string& path,
                                                  std::optional<int64_t> rank);

// Warns of the first few files that cannot be used, and counts the rest. Any thread may add to it.
class TensorProblems {
 public:
  void add(std::string problem);
  void passOn(Request& request);
  std::string firstOr(const std::string& otherwise) const {
    return first_.empty() ? otherwise : *first_.begin();
  }

 private:
  std::mutex mutex_;
  std::set<std::string> first_;
  size_t more_ = 0;
};

class DumpedRun {
 public:
  struct Step {
    tensors::StepFiles files;
    std::vector<NodeId> nodes = {};  // by kernel
  };

  DumpedRun(Request& request, const std::string& path, tensors::TensorDump dump, TensorProblems& problems);

  const tensors::TensorDump& dump() const { return dump_; }
  std::optional<OpenStage> stage(int64_t graph);

  // It has no tensors if an earlier process left them all.
  Step list(int64_t step, std::string_view onlyKernel = {});
  std::vector<GraphRun> runsOf(const Step& step, const std::vector<bool>& unreadable = {});  // in their order

  // The node with its line on this machine. A kernel without one stands at `tensor`.
  NodeInfo nodeOf(const Step& step, const GraphRun& run, CallId call, TensorId tensor = kNone);
  NodeInfo nodeOf(int64_t graph, NodeId node);
  std::optional<TensorValues> valuesOf(const Step& step, TensorId tensor);
  OperandValues operandOf(const Step& step, int64_t graph, uint32_t slot, const Feed& feed);

  // The name in this dump of a node of any stage of that graph. It is empty if the node did not last.
  std::string nameOfLike(int64_t graph, const OpenStage& stage, NodeId node);

  void warnOfWhatWasSkipped();

 private:
  KernelGraphs* graphsFor(int64_t graph);

  Request& request_;
  tensors::TensorDump dump_;
  TensorProblems& problems_;
  KernelGraphs saved_;
  KernelGraphs copies_;
  std::map<int64_t, KernelGraphs*> chosen_;
  uint64_t start_ = 0;  // of the latest process, once an earlier one has shown
  size_t stale_ = 0;
  std::set<std::string> strangers_;  // kernels without a node
};

}  // namespace irnav
