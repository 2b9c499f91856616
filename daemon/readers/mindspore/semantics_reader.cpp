#include "readers/mindspore/semantics_reader.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/constants.h"
#include "readers/mindspore/settings.h"
#include "readers/mindspore/sharding.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// The tuple that a data queue's `shapes` and `types` describe.
AbstractRef queuedTensors(std::string_view attributes) {
  const std::vector<Shape> shapes = readShapes(attributeIn(attributes, "shapes"));
  const std::string_view list = attributeIn(attributes, "types");
  const auto types = splitList(unwrapped(unwrapped(list, '(', ')'), '[', ']'), Quoting::None);
  if (shapes.empty() || shapes.size() != types.size()) return bareAbstract();
  std::vector<AbstractRef> tensors;
  tensors.reserve(shapes.size());
  for (size_t at = 0; at < shapes.size(); ++at)
    tensors.push_back(tensorAbstract(elementNamed(types[at]), shapes[at]));
  return tupleAbstract(std::move(tensors));
}

// For each term of `ab,bc->ac`, its letters as numbers, with -1 for an ellipsis.
AbstractRef einsumTerms(std::string_view equation) {
  if (!contains(equation, "->")) return bareAbstract();
  std::vector<AbstractRef> terms;
  std::vector<AbstractRef> labels;
  while (!equation.empty()) {
    if (consume(equation, ",") || consume(equation, "->")) {
      terms.push_back(tupleAbstract(std::exchange(labels, {})));
    } else if (consume(equation, "...")) {
      labels.push_back(integerAbstract(-1));
    } else {
      if (isLetter(equation[0])) labels.push_back(integerAbstract(equation[0]));
      equation.remove_prefix(1);
    }
  }
  terms.push_back(tupleAbstract(std::move(labels)));
  return tupleAbstract(std::move(terms));
}

// What a rank gets from its neighbours on the left, the right, above and below. The dump lists eight
// neighbours clockwise from above, with -1 for none, and the lengths above, below, on the left and on the
// right.
AbstractRef haloOf(std::string_view attributes) {
  const Shape neighbours = parseShape(attributeIn(attributes, "recv_rank_ids")).value_or(Shape());
  const Shape lengths = parseShape(attributeIn(attributes, "recv_lens")).value_or(Shape());
  if (neighbours.size() != 8 || lengths.size() != 4) return bareAbstract();
  const auto side = [&](size_t neighbour, size_t length) {
    return integerAbstract(neighbours[neighbour] < 0 ? 0 : lengths[length]);
  };
  return tupleAbstract({side(6, 2), side(2, 3), side(0, 0), side(4, 1)});
}

// The few operators whose attributes change what their row says.
void adjustToAttributes(std::string_view name, std::string_view attributes, Operator& op) {
  const auto isSet = [&](std::string_view key) {
    return readConstant(attributeIn(attributes, key))->integer;
  };
  if (name == "GetNext") op.settings = {{Setting::Value, kNone, queuedTensors(attributes)}};
  if (name == "Einsum")
    op.settings = {{Setting::Value, kNone, einsumTerms(attributeIn(attributes, "equation"))}};
  if (name.starts_with("NeighborExchangeV2")) op.settings = {{Setting::Padding, kNone, haloOf(attributes)}};
  if (name == "SparseSoftmaxCrossEntropyWithLogits" && isSet("is_grad") == 1) op.results = readResults("0");
  if (name.starts_with("PadV3") && isSet("paddings_contiguous") == 0) op.family = Family::Unknown;
  if (op.collective && op.collective->idle) {
    op.family = Family::Like;
    op.results = readResults("0");
  }
}

class SemanticsReader {
 public:
  explicit SemanticsReader(const Program& program) : dump_(program.dump), traits_(program.traits) {}

  Semantics run(const Task& task) && {
    constexpr NodeId kNodesPerCheckpoint = 4096;
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (node % kNodesPerCheckpoint == 0) task.checkpoint();
      semantics_.operatorOf.push_back(operatorOf(node));
      semantics_.stated.push_back(remembered(types_, traits_.nodes[node].type, readStatedType));
    }
    semantics_.partition = partition();
    if (semantics_.partition == Partition::Planned) makeTransfersPlaceholders();
    return std::move(semantics_);
  }

 private:
  using Memo = std::unordered_map<Hash, AbstractRef>;

  static AbstractRef remembered(Memo& memo, Atom text, AbstractRef (*read)(std::string_view)) {
    if (text.empty()) return nullptr;
    AbstractRef& known = memo[text.hash()];
    if (!known) known = read(text.text());
    return known;
  }

  size_t operandsBeforeMonads(NodeId node) {
    const auto constants = traits_.constants(node);
    size_t count = constants.size();
    for (; count > 0; --count) {
      const AbstractRef constant = remembered(constants_, constants[count - 1], readConstant);
      const NodeId target = constant ? kNone : dump_.operand(node, static_cast<uint32_t>(count - 1));
      if (constant ? !constant->is(Abstract::Kind::Token)
                   : target == kNone || !traits_.nodes[target].ordering)
        break;
    }
    return count;
  }

  // Plain data parallelism inserts nothing. A Cell of the library sums the gradients there.
  bool reducesGradients(NodeId node) const {
    return dump_.role(node) == Role::Collective && contains(traits_.nodes[node].scope.text(), "GradReducer");
  }

  uint32_t operatorOf(NodeId node) {
    const bool applies = computes(dump_.role(node));
    const size_t count = applies ? operandsBeforeMonads(node) : 0;
    Hash key = applies ? mix(dump_.op(node).hash(), traits_.nodes[node].attributes.hash(), count) : 0;
    if (reducesGradients(node)) key = mix(key, 1);
    for (const Atom constant : traits_.constants(node)) key = mix(key, constant.hash());
    const auto [known, isNew] =
        operators_.try_emplace(key, static_cast<uint32_t>(semantics_.operators.size()));
    if (!isNew) return known->second;
    Operator& op = semantics_.operators.emplace_back();
    for (const Atom constant : traits_.constants(node))
      op.constants.push_back(remembered(constants_, constant, readConstant));
    if (applies) readOperator(node, count, op);
    return known->second;
  }

  void readOperator(NodeId node, size_t operandCount, Operator& op) {
    const std::string_view name = dump_.op(node).text();
    const std::string_view attributes = traits_.nodes[node].attributes.text();
    std::vector<std::string_view> operands;
    for (const Atom constant : traits_.constants(node).first(operandCount))
      operands.push_back(constant.text());
    op.sharding = readSharding(name, attributes);
    if (reducesGradients(node)) op.sharding.purpose = Purpose::Gradient;
    if (dump_.role(node) == Role::Collective) op.collective = readCollective(name, attributes, operands);
    if (const OperatorRow* row = rowOfOperator(name)) {
      op.family = row->family;
      op.settings = readSettings(*row, operands, attributes);
      op.results = readResults(row->results);
      adjustToAttributes(name, attributes, op);
    }
  }

  // The pass that cuts the program gives the node that hands out the inputs a strategy, and leaves what it
  // inserts untyped. The next typing removes that node. A failure dump shows that typing as far as it got.
  Partition partition() const {
    if (dump_.failure()) return Partition::Typed;
    bool planned = false;
    bool anyTyped = false;
    bool untypedInsertion = false;
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      const Operator& op = semantics_.of(node);
      const Purpose purpose = op.sharding.purpose;
      if (op.family == Family::Bundle && !op.sharding.strategy.empty()) return Partition::Stale;
      const bool inserted =
          purpose != Purpose::User && purpose != Purpose::Pipeline && purpose != Purpose::Bookkeeping;
      untypedInsertion = untypedInsertion || (inserted && !semantics_.stated[node]);
      anyTyped = anyTyped || (isOperation(dump_.role(node)) && semantics_.stated[node]);
      planned = planned || op.family == Family::Bundle;
    }
    // A pipeline stage may take no input. What is untyped beside a backward pass is only that pass's newest
    // part.
    const bool hasBackward = std::ranges::any_of(traits_.nodes, &NodeTraits::backward);
    if (untypedInsertion && anyTyped && !hasBackward) return Partition::Stale;
    return planned ? Partition::Planned : Partition::Typed;
  }

  // Until the program is cut, a Receive has its Send as its operand, and a `shape` that means nothing.
  void makeTransfersPlaceholders() {
    for (Operator& op : semantics_.operators) {
      if (op.sharding.purpose != Purpose::Pipeline || !op.collective) continue;
      op.family = Family::Unknown;
      op.collective->idle = true;
    }
  }

  const Dump& dump_;
  const Traits& traits_;
  Semantics semantics_;
  Memo types_;
  Memo constants_;
  std::unordered_map<Hash, uint32_t> operators_;
};

}  // namespace

Semantics readSemantics(const Program& program, const Task& task) {
  return SemanticsReader(program).run(task);
}

}  // namespace irnav::mindspore
