// The operands of a step of a failed evaluation, each with where it came from.
#pragma once

#include <memory>

#include "analysis/flow/lineage.h"
#include "service/request.h"

namespace irnav {

class OperandTracer {
 public:
  OperandTracer(const Request& request, const OpenStage& stage);

  // Sets {operands, receiver, first_iteration}.
  void addOperands(Value& value, NodeId node);

  // Of a call to what a Switch picked: the Return of each branch that is in the dump, with its `value`.
  Value branchesOf(NodeId call) const;

 private:
  Value tracedOperands(NodeId node);
  Value tracedObject(NodeId lookup);
  void addHistory(Value& operand, NodeId user);
  void addChain(Value& operand, NodeId user, const Lineage& lineage) const;
  Value linkValue(const Ancestor& link) const;
  void addEnd(Value& last, NodeId node) const;

  const OpenStage& stage_;
  const Task& task_;
  Program program_;
  std::shared_ptr<const CallGraph> calls_;
  Evaluation evaluation_;
  size_t tracedTensors_ = 0;
  size_t tracedOthers_ = 0;
};

}  // namespace irnav
