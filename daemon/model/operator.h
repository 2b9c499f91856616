// What an operator does to shapes, in words that belong to no format. A reader says which family the operator
// is in and where its axes and sizes are; analysis/shapes has one rule for each family.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/abstract.h"
#include "model/node.h"
#include "model/parallel.h"

namespace irnav {

// Each comment names the settings that the family's rule reads. The input is the operand that
// Setting::Input names, or else the first; the other is that of Setting::Other, or else the second.
enum class Family : uint8_t {
  Unknown,
  Opaque,         // has nothing to do with tensors' shapes
  Like,           // Operator::results says it all. Each Twin must have the input's shape
  Given,          // Value is the result
  Bundle,         // a tuple of its operands
  Differentiate,  // turns a function into one that returns its result and a backward function

  Broadcast,        // of all its tensors
  Sum,              // of a tuple of equal tensors
  Bias,             // ChannelsLast: adds the other, a vector, along the channels
  Channels,         // ChannelsLast: one value for each channel
  Reduce,           // Axis, Keep, SkipEmpty
  MatMul,           // TransposeInput, TransposeOther
  Outer,            // of two vectors
  Einsum,           // Value has a list of labels for each tensor and for the result; -1 stands for any axes
  Recurrent,        // BothWays: a sequence, and the other is its first hidden state
  Statistics,       // Axis: the shape of a mean over that axis and all after it
  GroupStatistics,  // Groups
  Loss,             // Reduced; with Axis, the classes lie along it
  Attention,  // the batch at Axis, Count heads, the sequence at OtherAxis, then Sizes: a softmax statistic

  Filled,       // Sizes
  Matrix,       // Count rows, and End columns if given
  Range,        // Begin, End, Step
  ShapeOf,      // a tuple of the input's sizes
  TypeOf,       // names the input's element
  FromNumbers,  // a tensor of a number, or of a tuple of them
  Number,       // a scalar that is not known
  Reshape,      // Sizes
  Flatten,      // from Axis to OtherAxis
  InsertAxis,   // Axis
  Squeeze,      // Axis
  Permute,      // Axis
  SwapAxes,     // Axis, OtherAxis
  Diagonal,     // Begin, Axis, OtherAxis
  Expand,       // Sizes
  Tile,         // Sizes
  Stretch,      // Axis: its size times Count and divided by Groups
  Concat,       // Axis
  Stack,        // Axis
  Pad,          // Padding, in pairs from the last axis, or nested in pairs from the first
  Crop,         // likewise, but it takes the padding off

  Unstack,      // Axis
  SplitEvenly,  // Axis, Count
  SplitBySize,  // Axis, and Sizes: one for each piece, or one for all
  Chunk,        // Axis, Count

  StridedSlice,  // Begin, End, Step and the masks
  Slice,         // Begin, Sizes
  SliceAxis,     // Axis, Begin, End, Step
  ResizeAxis,    // Axis, Count
  Gather,        // Axis, BatchAxes: the other holds indices
  GatherPoints,  // the last axis of the other holds coordinates
  Index,         // the other is a tuple with one tensor of indices for each leading axis
  OneHot,        // Count, Axis
  Segments,      // Count: the other says to which segment each slice belongs
  Coordinates,   // of the elements that are not zero

  Convolution,    // Stride, Padding, PadMode, Dilation, Groups, ChannelsLast, Transposed, OutputPadding
  Pool,           // Count of axes, Kernel, Stride, Padding, PadMode, Dilation, RoundUp, ChannelsLast
  Patches,        // Kernel, Stride, Padding, Dilation: each window becomes a column
  Resize,         // Sizes of the last axes, or Scales
  Sample,         // at the places in the other, a grid
  DepthToSpace,   // Count
  SpaceToDepth,   // Count
  GatherRanks,    // Count
  ScatterRanks,   // Count
  ExchangeRanks,  // Count, from Axis to OtherAxis
};

enum class Setting : uint8_t {
  Input,
  Other,
  Twin,
  Value,
  Element,  // of the result
  Axis,
  OtherAxis,
  BatchAxes,
  Keep,       // reduced axes stay, with size 1
  SkipEmpty,  // an empty list of axes means none, not all
  Reduced,    // a loss is summed or averaged
  TransposeInput,
  TransposeOther,
  Sizes,
  Scales,
  Count,
  Begin,
  End,
  Step,
  BeginMask,
  EndMask,
  EllipsisMask,
  NewAxisMask,
  ShrinkMask,
  Kernel,
  Stride,
  Padding,
  OutputPadding,
  PadMode,
  Dilation,
  Groups,
  RoundUp,
  ChannelsLast,
  Transposed,
  BothWays,
};

// The values of Setting::PadMode.
enum class PadMode : uint8_t { Explicit, Same, Valid };

// Where one setting is: in a constant, or else in whatever arrives at an operand's slot.
struct SettingPlace {
  Setting setting = Setting::Input;
  uint32_t slot = kNone;
  AbstractRef constant;
};

// How to make one result from the shape that the family's rule gives.
struct ResultForm {
  enum class Source : uint8_t { Rule, Operand, Fixed, Unknown };
  Source source = Source::Rule;
  uint32_t shapeSlot = 0;
  Shape fixedShape;
  uint32_t elementSlot = kNone;  // without it, the element is that of the operand that gave the shape
  Element fixedElement;
  bool onlyForIntegers = false;  // fixedElement replaces only an integral element
};

struct Operator {
  Family family = Family::Unknown;
  std::vector<AbstractRef> constants;  // by slot; null where the operand is a reference
  std::vector<SettingPlace> settings;  // the first that has a setting holds
  std::vector<ResultForm> results;     // several make a tuple
  Sharding sharding;
  std::optional<Collective> collective;
};

// Whether a node of this role applies an operator, and does not just hand values on.
constexpr bool computes(Role role) {
  return role == Role::Compute || role == Role::Conversion || role == Role::Collective;
}

// The operators and stated types of one stage. Nodes that are alike share an Operator.
struct Semantics {
  std::vector<Operator> operators;
  std::vector<uint32_t> operatorOf;  // by NodeId
  std::vector<AbstractRef> stated;   // by NodeId; null where the dump gives no type
  Partition partition = Partition::Typed;

  const Operator& of(NodeId node) const { return operators[operatorOf[node]]; }
  bool isParallel() const;
  size_t memoryBytes() const;
};

}  // namespace irnav
