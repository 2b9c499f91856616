#include "analysis/symptoms/lifetimes.h"

#include <algorithm>
#include <numeric>

namespace irnav {
namespace {

class Estimator {
 public:
  Estimator(const Program& program, const Semantics& semantics,
            const std::function<const Abstract*(NodeId)>& valueOf)
      : program_(program),
        dump_(program.dump),
        semantics_(semantics),
        valueOf_(valueOf),
        held_(dump_.nodeCount()) {}

  MemoryPlan run(GraphId graph) && {
    for (const NodeId parameter : dump_.parameters(graph)) {
      if (const Abstract* value = valueOf_(parameter)) plan_.outsideBytes += sizeOf(*value).value_or(0);
    }
    for (const NodeId node : dump_.body(graph)) {
      const Role role = dump_.role(node);
      if (computes(role) || role == Role::Call) addKernel(node);
      if (role == Role::PassThrough) held_[node] = heldAt(dump_.operand(node, 0));
      if (role == Role::MakeTuple) held_[node] = readBy(node);
      if (role == Role::TupleItem) held_[node] = itemOf(node);
      if (role != Role::Return) continue;
      for (const uint32_t tensor : readBy(node))
        plan_.tensors[tensor].last = static_cast<uint32_t>(plan_.kernels.size() - 1);
    }
    return std::move(plan_);
  }

 private:
  using Tensors = std::vector<uint32_t>;

  std::optional<int64_t> sizeOf(const Abstract& value) {
    const auto bytes = byteCount(value);
    if (!bytes || *bytes < 0 || *bytes > kMostPlannedBytes - total_) return std::nullopt;
    total_ += *bytes;
    return bytes;
  }

  Tensors heldAt(NodeId node) const { return node == kNone ? Tensors() : held_[node]; }

  Tensors readBy(NodeId node) const {
    Tensors all;
    for (const Reference& reference : dump_.references(node)) {
      if (reference.use == Use::Operand)
        std::ranges::copy(heldAt(dump_.target(reference)), back_inserter(all));
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  Tensors itemOf(NodeId node) const {
    const NodeId tuple = dump_.operand(node, 0);
    const int32_t item = program_.traits.nodes[node].item;
    if (tuple == kNone || item < 0) return heldAt(tuple);
    if (dump_.role(tuple) == Role::MakeTuple) return heldAt(dump_.operand(tuple, item));
    const bool hasOneForEach = computes(dump_.role(tuple)) && static_cast<size_t>(item) < held_[tuple].size();
    return hasOneForEach ? Tensors{held_[tuple][item]} : held_[tuple];
  }

  bool sharesItsInput(NodeId node) const {
    const Operator& op = semantics_.of(node);
    if (op.family == Family::Reshape || op.family == Family::Flatten || op.family == Family::InsertAxis ||
        op.family == Family::Squeeze)
      return true;
    // Only an operator that writes to a weight takes it without loading it first.
    const NodeId first = dump_.operand(node, 0);
    const auto slots = static_cast<uint32_t>(op.constants.size());
    if (first == kNone || !program_.traits.nodes[first].weight || slots == 0) return false;
    const NodeId last = dump_.operand(node, slots - 1);
    if (last != kNone) return program_.traits.nodes[last].ordering;
    return op.constants.back() && op.constants.back()->is(Abstract::Kind::Token);
  }

  void addKernel(NodeId node) {
    const auto kernel = static_cast<uint32_t>(plan_.kernels.size());
    plan_.kernels.push_back({program_.traits.nodes[node].fullName.text(), 0, node});
    for (const uint32_t tensor : readBy(node)) {
      plan_.tensors[tensor].last = kernel;
      plan_.tensors[tensor].readers.push_back(kernel);
    }
    if (sharesItsInput(node)) {
      held_[node] = heldAt(dump_.operand(node, 0));
    } else if (const Abstract* value = valueOf_(node); value == nullptr) {
      ++plan_.unsized;
    } else if (value->is(Abstract::Kind::Tuple)) {
      for (const AbstractRef& item : value->items) addResult(node, *item);
    } else {
      addResult(node, *value);
    }
  }

  void addResult(NodeId node, const Abstract& value) {
    const auto kernel = static_cast<uint32_t>(plan_.kernels.size() - 1);
    const std::optional<int64_t> bytes = sizeOf(value);
    if (!bytes && (value.isTensor() || value.is(Abstract::Kind::Unknown))) ++plan_.unsized;
    held_[node].push_back(static_cast<uint32_t>(plan_.tensors.size()));
    plan_.tensors.push_back({bytes.value_or(0), kernel, kernel, kernel});
    plan_.kernels.back().resultBytes += bytes.value_or(0);
  }

  const Program& program_;
  const Dump& dump_;
  const Semantics& semantics_;
  const std::function<const Abstract*(NodeId)>& valueOf_;
  std::vector<Tensors> held_;  // by NodeId: the tensors that its value is, or has inside
  int64_t total_ = 0;
  MemoryPlan plan_;
};

}  // namespace

std::vector<int64_t> liveBytes(const MemoryPlan& plan) {
  std::vector<int64_t> bytes(plan.kernels.size() + 1);
  for (const MemoryPlan::Tensor& tensor : plan.tensors) {
    bytes[tensor.first] += tensor.bytes;
    bytes[tensor.last + 1] -= tensor.bytes;
  }
  bytes.pop_back();
  std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
  return bytes;
}

int64_t peakOf(const MemoryPlan& plan) {
  return plan.kernels.empty() ? 0 : std::ranges::max(liveBytes(plan));
}

MemoryPlan estimatePlan(const Program& program, const Semantics& semantics, GraphId graph,
                        const std::function<const Abstract*(NodeId)>& valueOf) {
  return Estimator(program, semantics, valueOf).run(graph);
}

}  // namespace irnav
