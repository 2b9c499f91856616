#include "analysis/shapes/rules.h"

#include <algorithm>

#include "analysis/shapes/families.h"

namespace irnav {
namespace {

using ShapeRule = Shape (*)(const Application&);
using PiecesRule = std::vector<Shape> (*)(const Application&);

ShapeRule shapeRuleOf(Family family) {
  using namespace families;
  // clang-format off
  switch (family) {
    case Family::Like: return like;
    case Family::Broadcast: return broadcastAll;
    case Family::Sum: return sum;
    case Family::Bias: return bias;
    case Family::Channels: return channels;
    case Family::Reduce: return reduce;
    case Family::MatMul: return matMul;
    case Family::Outer: return outer;
    case Family::Einsum: return einsum;
    case Family::Recurrent: return recurrent;
    case Family::Statistics: return statistics;
    case Family::GroupStatistics: return groupStatistics;
    case Family::Loss: return loss;
    case Family::Attention: return attention;
    case Family::Filled: return filled;
    case Family::Matrix: return matrix;
    case Family::Range: return range;
    case Family::FromNumbers: return fromNumbers;
    case Family::Reshape: return reshape;
    case Family::Flatten: return flatten;
    case Family::InsertAxis: return insertAxis;
    case Family::Squeeze: return squeeze;
    case Family::Permute: return permute;
    case Family::SwapAxes: return swapAxes;
    case Family::Diagonal: return diagonal;
    case Family::Expand: return expand;
    case Family::Tile: return tile;
    case Family::Stretch: return stretch;
    case Family::Concat: return concat;
    case Family::Stack: return stack;
    case Family::Pad: return pad;
    case Family::Crop: return crop;
    case Family::StridedSlice: return stridedSlice;
    case Family::Slice: return slice;
    case Family::SliceAxis: return sliceAxis;
    case Family::ResizeAxis: return resizeAxis;
    case Family::Gather: return gather;
    case Family::GatherPoints: return gatherPoints;
    case Family::Index: return families::index;
    case Family::OneHot: return oneHot;
    case Family::Segments: return segments;
    case Family::Coordinates: return coordinates;
    case Family::Convolution: return convolution;
    case Family::Pool: return pool;
    case Family::Patches: return patches;
    case Family::Resize: return resize;
    case Family::Sample: return sample;
    case Family::DepthToSpace: return depthToSpace;
    case Family::SpaceToDepth: return spaceToDepth;
    case Family::GatherRanks: return gatherRanks;
    case Family::ScatterRanks: return scatterRanks;
    case Family::ExchangeRanks: return exchangeRanks;
    default: return nullptr;
  }
  // clang-format on
}

PiecesRule piecesRuleOf(Family family) {
  // clang-format off
  switch (family) {
    case Family::Unstack: return families::unstack;
    case Family::SplitEvenly: return families::splitEvenly;
    case Family::SplitBySize: return families::splitBySize;
    case Family::Chunk: return families::chunk;
    default: return nullptr;
  }
  // clang-format on
}

// Unknown where frameworks disagree: signed with unsigned, or two real types of one width.
Element promoted(const Element& a, const Element& b) {
  if (a == b) return a;
  const auto [lower, higher] = std::minmax(a, b, [](const Element& x, const Element& y) {
    return std::pair(x.kind, x.bits) < std::pair(y.kind, y.bits);
  });
  const bool mixedSigns = lower.kind == Element::Kind::Unsigned && higher.kind == Element::Kind::Signed;
  const bool tied = lower.kind == higher.kind && lower.bits == higher.bits;
  return !lower.known() || tied || (mixedSigns && lower.bits >= higher.bits) ? Element() : higher;
}

// Of all the tensors among the values. A number counts only where it is of a later kind.
Element commonElement(std::span<const AbstractRef> values, bool withNumbers) {
  std::optional<Element> common;
  for (const AbstractRef& value : values) {
    if (value->isTensor()) common = common ? promoted(*common, value->element) : value->element;
  }
  for (const AbstractRef& value : values) {
    const bool raises = common && common->isIntegral() && value->element.kind == Element::Kind::Real;
    if (value->is(Abstract::Kind::Scalar) && (!common || (withNumbers && raises))) common = value->element;
  }
  return common.value_or(Element());
}

Element elementOf(const Abstract& value) {
  return value.is(Abstract::Kind::Tuple) ? commonElement(value.items, false) : value.element;
}

Element resultElement(const Application& op, const ResultForm& form) {
  if (form.fixedElement.known() && !form.onlyForIntegers) return form.fixedElement;
  if (op.has(Setting::Element)) {
    const Abstract& type = op.value(Setting::Element);
    return type.is(Abstract::Kind::Type) ? type.element : Element();
  }
  const uint32_t slot = form.elementSlot != kNone                    ? form.elementSlot
                        : form.source == ResultForm::Source::Operand ? form.shapeSlot
                                                                     : kNone;
  const Element element = slot != kNone                         ? elementOf(op.operand(slot))
                          : op.op().family == Family::Broadcast ? commonElement(op.operands(), true)
                                                                : elementOf(op.value(Setting::Input));
  return form.onlyForIntegers && element.isIntegral() ? form.fixedElement : element;
}

AbstractRef resultOf(const Application& op, const ResultForm& form, const Shape& ruled) {
  switch (form.source) {
    case ResultForm::Source::Rule:
      return tensorAbstract(resultElement(op, form), ruled);
    case ResultForm::Source::Fixed:
      return tensorAbstract(resultElement(op, form), form.fixedShape);
    case ResultForm::Source::Operand:
      if (const Abstract& model = op.operand(form.shapeSlot); model.isTensor())
        return tensorAbstract(resultElement(op, form), model.shape);
      break;
    case ResultForm::Source::Unknown:
      break;
  }
  return bareAbstract();
}

// For the families whose result is no tensor of their own making.
AbstractRef structureOf(const Application& op) {
  std::vector<AbstractRef> items;
  switch (op.op().family) {
    case Family::Given:
      return std::make_shared<Abstract>(op.value(Setting::Value));
    case Family::TypeOf:
      return std::make_shared<Abstract>(
          Abstract{.kind = Abstract::Kind::Type, .element = op.operand(0).element});
    case Family::Number:
      return integerAbstract(std::nullopt);
    case Family::Bundle:
      return tupleAbstract({op.operands().begin(), op.operands().end()});
    case Family::ShapeOf:
      for (const int64_t size : op.input())
        items.push_back(integerAbstract(size < 0 ? std::nullopt : std::optional(size)));
      return tupleAbstract(std::move(items));
    default:
      return nullptr;
  }
}

AbstractRef ruledResult(const Application& op) {
  const std::vector<ResultForm>& forms = op.op().results;
  std::vector<AbstractRef> items;
  if (const ShapeRule rule = shapeRuleOf(op.op().family)) {
    const Shape shape = rule(op);
    if (forms.size() == 1) return resultOf(op, forms[0], shape);
    for (const ResultForm& form : forms) items.push_back(resultOf(op, form, shape));
  } else if (const PiecesRule piecesRule = piecesRuleOf(op.op().family)) {
    for (const Shape& piece : piecesRule(op)) items.push_back(resultOf(op, forms.at(0), piece));
  } else {
    return structureOf(op);
  }
  return tupleAbstract(std::move(items));
}

}  // namespace

RuleOutcome applyRule(const Operator& op, std::span<const AbstractRef> operands) {
  try {
    AbstractRef result = ruledResult(Application(op, operands));
    return {result && result->is(Abstract::Kind::Unknown) ? nullptr : std::move(result)};
  } catch (RuleEnded& ended) {
    return {nullptr, std::move(ended.misfit)};
  }
}

}  // namespace irnav
