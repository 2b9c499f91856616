// Where block and region arguments get their values. Only a dialect knows for sure, so this follows the
// conventions that all upstream ones keep; it serves tracing, never a jump to a definition.
#pragma once

#include <span>
#include <vector>

#include "model/dump_builder.h"

namespace irnav::mlir {

class Flows {
 public:
  explicit Flows(DumpBuilder& builder) : builder_(builder) {}

  // The argument takes what this operand refers to.
  void add(NodeId argument, ReferenceId operand) { flows_.push_back({argument, operand}); }

  // The last arguments take the last operands, as loop-carried values do.
  void addTrailing(std::span<const NodeId> arguments, std::span<const ReferenceId> operands);

  // From an operation into its region, where the text does not pair them.
  void addEntry(std::span<const NodeId> arguments, std::span<const ReferenceId> operands);

  // A branch's last operands go to its successors' arguments, in order.
  void addBranch(std::span<const ReferenceId> successors, std::span<const ReferenceId> operands);

  // Adds the references, once every name is resolved.
  void finish();

 private:
  struct Flow {
    NodeId argument;
    ReferenceId operand;
  };
  struct Branch {
    std::vector<ReferenceId> successors;
    std::vector<ReferenceId> operands;
  };
  void resolve(const Branch& branch);

  DumpBuilder& builder_;
  std::vector<Flow> flows_;
  std::vector<Branch> branches_;
};

}  // namespace irnav::mlir
