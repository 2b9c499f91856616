// Sums the bytes or the time of kernels by line and by Cell.
#pragma once

#include <map>

#include "analysis/symptoms/phases.h"
#include "queries/common/request.h"
#include "queries/common/source_files.h"

namespace irnav {

// A node as a kernel that ran. Its `scope` is the whole name that plans and profiles know it by.
struct RanKernel : NodeInfo {
  Phase phase = Phase::Unknown;
};
RanKernel ranKernel(const OpenStage& stage, NodeId node, Phase phase);
std::vector<Phase> phasesOf(const OpenStage& stage);

struct CostShare {
  std::optional<FrameInfo> source = {};
  std::optional<std::string> cell = {};
  size_t depth = 0;  // It counts from 1 in the tree of Cells.
  double amount = 0;
  double forward = 0;
  double backward = 0;
  size_t count = 0;
  Place largest = {};  // This is the kernel that adds most.
  double largestAmount = 0;
};

class CostShares {
 public:
  explicit CostShares(std::vector<std::string> map) : map_(std::move(map)) {}

  // `stage` is null for a kernel without a node.
  void add(const RanKernel& kernel, double amount, const OpenStage* stage = nullptr, NodeId node = kNone);

  std::vector<CostShare> byLine() const;  // The largest comes first.
  std::vector<CostShare> byCell()
      const;  // This is a tree, depth first, in which a Cell includes those below it.

 private:
  std::vector<std::string> map_;
  std::map<std::pair<std::string, uint32_t>, CostShare> lines_;
  std::map<std::optional<std::string>, CostShare> cells_;
  std::optional<OpenStage> stage_;
  std::optional<SourceFiles> files_;
};

}  // namespace irnav
