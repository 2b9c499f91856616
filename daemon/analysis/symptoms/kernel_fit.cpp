#include "analysis/symptoms/kernel_fit.h"

#include <algorithm>

#include "analysis/shapes/application.h"

namespace irnav {
namespace {

bool sizeFits(int64_t stated, int64_t logged) { return stated < 0 || stated == logged; }

bool shapeFits(const Shape& stated, const Shape& logged) {
  return stated == Shape{kUnknownRank} || std::ranges::equal(stated, logged, sizeFits);
}

std::vector<AbstractRef> statedOperands(const Program& program, const Semantics& semantics, NodeId node) {
  std::vector<AbstractRef> operands = semantics.of(node).constants;
  for (uint32_t slot = 0; slot < operands.size(); ++slot) {
    const NodeId operand = program.dump.operand(node, slot);
    if (!operands[slot] && operand != kNone) operands[slot] = semantics.stated[operand];
    if (!operands[slot]) operands[slot] = bareAbstract();
  }
  return operands;
}

// The shape of a tensor, and the numbers of a tuple that spells one.
void addShapesOf(const Abstract& value, std::vector<Shape>& shapes) {
  if (value.is(Abstract::Kind::Unknown)) shapes.push_back({kUnknownRank});
  if (value.isTensor()) shapes.push_back(value.shape);
  Shape numbers;
  for (const AbstractRef& item : value.items) {
    if (item->is(Abstract::Kind::Scalar)) {
      numbers.push_back(item->integer.value_or(kUnknownSize));
    } else {
      addShapesOf(*item, shapes);
    }
  }
  if (!numbers.empty()) shapes.push_back(std::move(numbers));
}

// The length of the longest common subsequence.
size_t shapesInOrder(std::span<const AbstractRef> operands, const std::vector<Shape>& logged) {
  std::vector<Shape> stated;
  for (const AbstractRef& operand : operands) addShapesOf(*operand, stated);
  std::vector<size_t> best(logged.size() + 1);
  for (const Shape& shape : stated) {
    for (size_t at = logged.size(); at > 0; --at) {
      if (shapeFits(shape, logged[at - 1])) best[at] = std::max(best[at], best[at - 1] + 1);
    }
    for (size_t at = 1; at < best.size(); ++at) best[at] = std::max(best[at], best[at - 1]);
  }
  return best.back();
}

// The sizes that the operator checks its indices against.
Shape indexedSizes(const Application& call) {
  if (call.op().family == Family::Segments || call.op().family == Family::OneHot)
    return call.sizes(Setting::Count);
  if (call.op().family == Family::Filled) {
    // A scatter's coordinates lie along the last axis of its first operand, and index the leading axes.
    Shape sizes = call.sizes(Setting::Sizes);
    const Shape& coordinates = shapeOf(call.operand(0));
    if (!coordinates.empty() && coordinates.back() > 0)
      sizes.resize(std::min<size_t>(sizes.size(), coordinates.back()));
    return sizes;
  }
  if (!call.has(Setting::Axis)) return call.input();
  return {call.input()[call.axis(call.input())]};
}

bool contractionFits(const Application& call, int64_t left, int64_t right) {
  const auto summed = [](const Shape& shape, bool isLast) {
    if (shape.empty()) undecided();
    return shape[shape.size() - (isLast || shape.size() == 1 ? 1 : 2)];
  };
  return sizeFits(summed(call.input(), !call.flag(Setting::TransposeInput)), left) &&
         sizeFits(summed(call.other(), call.flag(Setting::TransposeOther)), right);
}

bool isPossible(const Application& call, const KernelError& error) {
  try {
    if (error.bound)
      return std::ranges::any_of(indexedSizes(call),
                                 [&](int64_t size) { return sizeFits(size, *error.bound); });
    if (call.op().family == Family::MatMul && error.got.size() == 2 && error.shapes.empty())
      return contractionFits(call, error.got[0], error.got[1]);
  } catch (const RuleEnded&) {
    return true;
  }
  return true;
}

}  // namespace

std::vector<KernelFit> fitsOf(const Program& program, const Semantics& semantics, const KernelError& error) {
  std::vector<KernelFit> fits;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (program.dump.op(node).text() != error.op || program.dump.originalOf(node) != node) continue;
    const std::vector<AbstractRef> operands = statedOperands(program, semantics, node);
    fits.push_back({node, isPossible(Application(semantics.of(node), operands), error),
                    shapesInOrder(operands, error.shapes)});
  }
  return fits;
}

}  // namespace irnav
