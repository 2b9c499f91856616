// Finds the first kernel at which the dumped values of two runs part.
#pragma once

#include "analysis/diff/changes.h"
#include "analysis/tensors/divergence.h"
#include "queries/tensors/dumped_run.h"

namespace irnav {

struct DivergeArguments {
  Place from;
  Place to;
  std::optional<double> tolerance = {};
  std::optional<int64_t> step = {};
  std::optional<int64_t> rank = {};
  uint32_t limit = 0;
};

struct DivergentOperand : OperandValues {
  OperandValues good = {};
  Deviation deviation = {};
};

struct DivergentKernel : NodeInfo {
  Divergence::Kind cause = Divergence::Kind::Kernel;
  int64_t step = 0;
  uint32_t round = 0;
  std::optional<int64_t> rank = {};
  std::optional<NodeInfo> counterpart = {};
  Deviation deviation = {};
  double tolerance = 0;
  bool isBeyond = true;
  bool isCollective = false;  // Then another rank may be at fault.
  std::optional<uint32_t> slot = {};
  std::optional<TensorValues> values = {};
  std::optional<TensorValues> goodValues = {};
  std::vector<DivergentOperand> operands = {};
  std::vector<Difference> differences = {};  // between the two nodes in the graphs

  const DivergentOperand* culprit() const;
};

struct DivergeReport : Listing<DivergentKernel> {
  size_t ranks = 0;
  std::set<int64_t> steps;  // that were compared
  size_t compared = 0;
  size_t identical = 0;
  size_t unpaired = 0;
  size_t healed = 0;
  double largestError = 0;  // within the tolerance
  std::optional<DivergentKernel> firstInexact;
  std::optional<int64_t> nextStep;

  bool isNegative() const { return !empty(); }
};

namespace query {
DivergeReport diverge(Request& request, const DivergeArguments& arguments);
}

}  // namespace irnav
