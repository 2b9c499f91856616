#include "readers/mlir/flows.h"

#include <algorithm>

namespace irnav::mlir {

void Flows::addTrailing(std::span<const NodeId> arguments, std::span<const ReferenceId> operands) {
  for (size_t back = 1; back <= std::min(arguments.size(), operands.size()); ++back)
    add(arguments[arguments.size() - back], operands[operands.size() - back]);
}

void Flows::addEntry(std::span<const NodeId> arguments, std::span<const ReferenceId> operands) {
  constexpr size_t kMostPairs = 64;
  if (arguments.size() == operands.size() || arguments.size() * operands.size() > kMostPairs)
    return addTrailing(arguments, operands);
  for (const NodeId argument : arguments) {
    for (const ReferenceId operand : operands) add(argument, operand);
  }
}

void Flows::addBranch(std::span<const ReferenceId> successors, std::span<const ReferenceId> operands) {
  if (successors.empty() || operands.empty()) return;
  branches_.push_back({{successors.begin(), successors.end()}, {operands.begin(), operands.end()}});
}

void Flows::resolve(const Branch& branch) {
  std::vector<NodeId> arguments;
  for (const ReferenceId successor : branch.successors) {
    const NodeId label = builder_.reference(successor).link;
    if (label == kNone) return;
    // A block's arguments are the nodes that follow its label.
    for (NodeId node = label + 1; node < builder_.nodeCount() && builder_.node(node).role == Role::Argument;
         ++node) {
      if (arguments.size() == branch.operands.size()) return;
      arguments.push_back(node);
    }
  }
  addTrailing(arguments, branch.operands);
}

void Flows::finish() {
  for (const Branch& branch : branches_) resolve(branch);
  for (const auto& [argument, operand] : flows_) {
    const NodeId value = builder_.reference(operand).link;
    const Node node = builder_.node(argument);
    if (value != kNone && value != argument && node.role == Role::Argument)
      builder_.addReference(argument, {node.line, node.column, 0}, Use::Flow, 0, value);
  }
}

}  // namespace irnav::mlir
