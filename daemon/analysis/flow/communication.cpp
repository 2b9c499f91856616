#include "analysis/flow/communication.h"

#include "analysis/flow/operands.h"
#include "analysis/flow/trace.h"

namespace irnav {
namespace {

constexpr uint32_t kLongestRedistribution = 16;
constexpr size_t kLargestRedistribution = 256;

// Whether it computes from two values, which rearranging one tensor never does.
bool combines(const Program& program, NodeId node) {
  if (program.dump.role(node) != Role::Compute) return false;
  NodeId first = kNone;
  for (const Reference& reference : program.dump.references(node)) {
    const NodeId operand = reference.use == Use::Operand ? program.dump.target(reference) : kNone;
    if (operand == kNone || program.traits.nodes[operand].ordering) continue;
    if (first != kNone && operand != first) return true;
    first = operand;
  }
  return false;
}

}  // namespace

std::vector<NodeId> joinedBy(const Program& program, const CallGraph& calls, NodeId collective, bool down,
                             const std::function<bool(NodeId)>& sharded, const Task& task) {
  const auto ends = [&](NodeId node) { return sharded(node) || combines(program, node); };
  const Trace around = trace(program, calls, {&collective, 1},
                             {.down = down,
                              .depth = kLongestRedistribution,
                              .steps = kLargestRedistribution,
                              .visits = 4 * kLargestRedistribution,
                              .endsAt = ends},
                             task);
  std::vector<NodeId> found;
  std::vector<NodeId> others;
  for (const TraceStep& step : std::span(around).subspan(1)) {
    if (sharded(step.node)) {
      found.push_back(step.node);
    } else if (step.next.empty() && !step.cut) {
      others.push_back(step.node);
    }
  }
  if (found.empty() && others.empty() && around.size() > 1) others.push_back(around[1].node);
  return found.empty() ? others : found;
}

}  // namespace irnav
