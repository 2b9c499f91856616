// The part of an explanation that says where each operand of a failing node came from.
#pragma once

#include "analysis/flow/arguments.h"
#include "analysis/flow/lineage.h"
#include "queries/common/nodes.h"
#include "queries/trace.h"

namespace irnav {

// One node on the line along which a tensor came.
struct UpstreamStep : FlowStep {
  bool firstIteration = false;
  bool loopVariable = false;
  bool startsLoop = false;
  std::optional<size_t> oneOf = {};
  // These say why the line ends at a parameter that is no input.
  std::optional<Location> constantAt = {};
  bool argumentUnknown = false;
  // These are set on the step that gave the tensor its shape.
  bool inLoop = false;
  bool earlierIteration = false;
};

struct TracedOperand : Operand {
  bool untraced = false;
  std::vector<UpstreamStep> upstream = {};
  std::optional<UpstreamStep> origin = {};
  std::shared_ptr<const Listing<TracedOperand>> elements = {};
  // An operand such as x.shape was read from the tensor x, on which `attribute` is then set.
  std::shared_ptr<const TracedOperand> readFrom = {};
  std::optional<std::string> attribute = {};
  // A keyword argument is one of the `elements` of what holds it, and has its name here.
  std::string keyword = {};
  std::string literal = {};
};

struct TracedInputs {
  std::optional<TracedOperand> receiver = {};
  Listing<TracedOperand> operands = {};
  bool firstIteration = false;

  bool showsTensor() const;
};

// The Return of one branch of a conditional.
struct BranchResult : NodeInfo {
  std::optional<bool> when = {};
  std::optional<Operand> value = {};
};

class OperandTracer {
 public:
  OperandTracer(const Request& request, const OpenStage& stage);

  TracedInputs inputsOf(NodeId node);

  // A generated graph calls a parameter. This names the function that was passed to it.
  void nameCallee(NodeInfo& info, NodeId call) const;

  // For a call to what a Switch picked, the result of each branch that is in the dump.
  std::vector<BranchResult> branchesOf(NodeId call) const;

 private:
  Listing<TracedOperand> tracedOperands(NodeId node);
  std::optional<TracedOperand> tracedObject(NodeId lookup);
  void addHistory(TracedOperand& operand, NodeId user, uint32_t slot);
  void addChain(TracedOperand& operand, NodeId user, const Lineage& lineage) const;
  void addMaker(TracedOperand& operand, Slot slot) const;
  bool addKeywords(TracedOperand& operand, NodeId holder);
  UpstreamStep upstreamStep(const Ancestor& link) const;

  const OpenStage& stage_;
  const Task& task_;
  Program program_;
  std::shared_ptr<const CallGraph> calls_;
  Evaluation evaluation_;
  ArgumentFinder arguments_;
  size_t tracedTensors_ = 0;
  size_t tracedOthers_ = 0;
};

}  // namespace irnav
