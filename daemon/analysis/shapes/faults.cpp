#include "analysis/shapes/faults.h"

#include <algorithm>

#include "analysis/flow/trace.h"

namespace irnav {
namespace {

// Of a redistribution, or of the plumbing between two operators. It also ends a walk in a damaged dump.
constexpr size_t kLongestHandOver = 256;

std::optional<Shape> sliceOf(const Shape& whole, const Shape& cuts) {
  if (whole.size() != cuts.size()) return std::nullopt;
  Shape slice = whole;
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    if (cuts[axis] <= 0 || (whole[axis] >= 0 && whole[axis] % cuts[axis] != 0)) return std::nullopt;
    if (whole[axis] >= 0) slice[axis] /= cuts[axis];
  }
  return slice;
}

// Holds each operator of a stale stage to its strategy. There the old nodes still state whole shapes.
class SliceChecker {
 public:
  SliceChecker(const Program& program, const Semantics& semantics, const Inference& inference)
      : dump_(program.dump), semantics_(semantics), inference_(inference) {}

  void check(NodeId node, std::vector<ShapeFault>& faults) const {
    const Operator& op = semantics_.of(node);
    const Strategy& strategy = op.sharding.strategy;
    if (strategy.empty() || op.family == Family::Bundle || !semantics_.stated[node]) return;
    // The optimiser's piece of a weight may be converted before it is gathered.
    if (feeds(node, [](const Operator& user) { return user.sharding.purpose == Purpose::Optimiser; })) return;
    const std::vector<NodeId> operands = tensorOperands(node);
    for (size_t at = 0; at < strategy.size() && operands.size() == strategy.size(); ++at) {
      const NodeId old = operands[at] == kNone ? kNone : oldNodeBehind(operands[at]);
      if (old == kNone) continue;
      if (auto wrong = compared(old, strategy[at], *inference_.values[operands[at]])) {
        wrong->reader = node;
        faults.push_back({makerBehind(old), std::move(*wrong)});
      }
    }
    const Abstract& whole = *semantics_.stated[node];
    if (!op.sharding.hasNoRule || !whole.hasRank() || whole.shape.empty() || strategy[0].empty()) return;
    Shape cuts(whole.shape.size(), 1);
    cuts[0] = strategy[0][0];
    if (auto wrong = compared(node, cuts, *inference_.values[node]))
      faults.push_back({node, std::move(*wrong)});
  }

 private:
  // One for each list of a strategy; kNone for a constant.
  std::vector<NodeId> tensorOperands(NodeId node, bool nested = false) const {
    std::vector<NodeId> tensors;
    const std::vector<AbstractRef>& constants = semantics_.of(node).constants;
    for (uint32_t slot = 0; slot < constants.size(); ++slot) {
      const NodeId operand = dump_.operand(node, slot);
      if (operand == kNone) {
        if (!constants[slot] || constants[slot]->isTensor()) tensors.push_back(kNone);
      } else if (dump_.role(operand) == Role::MakeTuple && !nested) {
        std::ranges::copy(tensorOperands(operand, true), std::back_inserter(tensors));
      } else if (inference_.values[operand]->isTensor() ||
                 inference_.values[operand]->is(Abstract::Kind::Unknown)) {
        tensors.push_back(operand);
      }
    }
    return tensors;
  }

  bool isInserted(NodeId node) const {
    const Role role = dump_.role(node);
    const bool joins = role == Role::MakeTuple || role == Role::TupleItem || role == Role::PassThrough;
    return !semantics_.stated[node] && (joins || semantics_.of(node).sharding.purpose != Purpose::User);
  }

  // The node from before the cut whose value this is, however it has been sliced or gathered since.
  NodeId oldNodeBehind(NodeId node) const {
    for (size_t steps = 0; node != kNone && isInserted(node); ++steps) {
      // An inserted reshape may stand for the user's own, and then the whole shape changes too.
      const Operator& op = semantics_.of(node);
      if (op.family == Family::Reshape || op.sharding.purpose == Purpose::Pipeline ||
          steps > kLongestHandOver)
        return kNone;
      node = dump_.operand(node, 0);
    }
    // The entry's parameters are cut already.
    const bool cut =
        node != kNone && dump_.role(node) == Role::Parameter && dump_.node(node).graph == dump_.entry();
    return node != kNone && semantics_.stated[node] && !cut ? node : kNone;
  }

  NodeId makerBehind(NodeId node) const {
    for (size_t steps = 0; steps < kLongestHandOver; ++steps) {
      const Role role = dump_.role(node);
      const bool handsOn = isInserted(node) || role == Role::PassThrough || role == Role::Return ||
                           (role == Role::TupleItem && dump_.operand(node, 0) != kNone &&
                            dump_.role(dump_.operand(node, 0)) == Role::Compute);
      NodeId next = handsOn ? dump_.operand(node, 0) : kNone;
      if (const NodeId callee = role == Role::Call ? dump_.callee(node) : kNone;
          callee != kNone && dump_.role(callee) == Role::Graph)
        next = dump_.graph(dump_.node(callee).graph).result;
      if (next == kNone) break;
      node = next;
    }
    return node;
  }

  template <typename Predicate>
  bool feeds(NodeId node, const Predicate& wanted, size_t depth = 0) const {
    constexpr size_t kDeepest = 3;
    return std::ranges::any_of(dump_.uses(node), [&](ReferenceId use) {
      const Reference& reference = dump_.references()[use];
      const NodeId user = dump_.owner(reference);
      if (reference.use != Use::Operand || reference.slot != 0) return false;
      const bool handsOn = dump_.role(user) == Role::PassThrough || isInserted(user);
      return wanted(semantics_.of(user)) || (handsOn && depth < kDeepest && feeds(user, wanted, depth + 1));
    });
  }

  // What goes to another pipeline stage or comes from one states its slice already.
  bool mayStateSlice(NodeId old) const {
    const NodeId maker = makerBehind(old);
    const auto sends = [](const Operator& user) { return user.sharding.purpose == Purpose::Pipeline; };
    const Role role = dump_.role(maker);
    return (role != Role::Compute && role != Role::Conversion) || feeds(maker, sends) || feeds(old, sends);
  }

  std::optional<WrongSlice> compared(NodeId old, const Shape& cuts, const Abstract& actual) const {
    const Abstract& whole = *semantics_.stated[old];
    if (!whole.hasRank() || !actual.hasRank()) return std::nullopt;
    const auto expected = sliceOf(whole.shape, cuts);
    if (!expected || !shapesDiffer(*expected, actual.shape)) return std::nullopt;
    if (inference_.values[old]->shape == whole.shape && mayStateSlice(old)) return std::nullopt;
    return WrongSlice{kNone, cuts, whole.shape, *expected, actual.shape};
  }

  const Dump& dump_;
  const Semantics& semantics_;
  const Inference& inference_;
};

std::vector<ShapeFault> withoutConsequences(const Program& program, std::vector<ShapeFault> faults,
                                            const Task& task) {
  if (faults.size() < 2) return faults;
  const CallGraph calls(program, task);
  std::vector<bool> explained(program.dump.nodeCount());
  std::vector<ShapeFault> causes;
  for (ShapeFault& fault : faults) {
    if (explained[fault.node]) continue;
    // What lies beyond an explained node is explained too, so all walks together visit each node about once.
    const TraceOptions options{.down = true, .endsAt = [&](NodeId node) -> bool { return explained[node]; }};
    for (const TraceStep& step : trace(program, calls, {&fault.node, 1}, options, task))
      explained[step.node] = true;
    explained[fault.node] = true;
    causes.push_back(std::move(fault));
  }
  return causes;
}

}  // namespace

std::vector<ShapeFault> faultsIn(const Program& program, const Semantics& semantics,
                                 const Inference& inference, const Task& task) {
  std::vector<ShapeFault> faults;
  faults.reserve(inference.faults.size());
  for (const Inference::Fault& fault : inference.faults) faults.push_back({fault.node, fault.misfit});
  if (semantics.partition == Partition::Stale) {
    const SliceChecker checker(program, semantics, inference);
    for (NodeId node = 0; node < program.dump.nodeCount(); ++node) checker.check(node, faults);
  }
  // Of several about one node, the one that needs no other node to tell comes first.
  std::ranges::stable_sort(faults, {}, [&](const ShapeFault& fault) {
    const auto* slice = std::get_if<WrongSlice>(&fault.problem);
    return std::pair(inference.order[fault.node], slice != nullptr && slice->reader != kNone);
  });
  return withoutConsequences(program, std::move(faults), task);
}

Coverage coverageOf(const Dump& dump, const Semantics& semantics, const Inference& inference) {
  Coverage coverage;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    const Family family = semantics.of(node).family;
    const AbstractRef& stated = semantics.stated[node];
    const bool shapeless = stated && !stated->isTensor() && !stated->is(Abstract::Kind::Tuple);
    if (!computes(dump.role(node)) || family == Family::Opaque || family == Family::Differentiate ||
        shapeless)
      continue;
    if (family == Family::Unknown) {
      coverage.withoutRule.push_back(node);
    } else {
      ++(inference.grounds[node] == Grounds::Rule ? coverage.checked : coverage.undecided);
    }
  }
  return coverage;
}

}  // namespace irnav
