// One operator with what is known of its operands: all that a rule sees. A rule asks for what it needs, and
// does not check for missing answers, since asking for something unknown ends the rule.
#pragma once

#include <exception>
#include <span>

#include "model/operator.h"

namespace irnav {

// Operands that cannot fit. `left` and `right` are the two shapes, and the sizes those that disagree.
struct Misfit {
  enum class Kind : uint8_t {
    Contraction,    // the summed axes of a matrix product
    Broadcast,      // two sizes differ, and neither is 1
    Concatenation,  // off the joined axis
    ElementCount,   // `right` is the shape that was asked for
    Channels,       // of an input and its weight or bias
    Unequal,        // two shapes that must be the same
    Indivisible,    // leftSize cannot be cut into rightSize parts
    Axis,           // `left` has no axis leftSize
    Bounds,         // an axis of leftSize is too short for a window or slice that needs rightSize
    Element,        // of two operands that must have the same
  };
  Kind kind = Kind::Unequal;
  Shape left;
  Shape right;
  int64_t leftSize = 0;
  int64_t rightSize = 0;
  Element leftElement;
  Element rightElement;
};

// Ends a rule that has no answer: the operands do not fit, or too little is known of them.
struct RuleEnded : std::exception {
  std::optional<Misfit> misfit;
};

[[noreturn]] void undecided();
[[noreturn]] void misfit(Misfit::Kind kind, const Shape& left, const Shape& right, int64_t leftSize = 0,
                         int64_t rightSize = 0);

class Application {
 public:
  Application(const Operator& op, std::span<const AbstractRef> operands) : op_(op), operands_(operands) {}

  const Operator& op() const { return op_; }
  std::span<const AbstractRef> operands() const { return operands_; }
  const Abstract& operand(uint32_t slot) const;

  // The input and the other are the first two operands, unless a setting names them.
  const Abstract& value(Setting setting) const;
  const Shape& input() const;
  const Shape& other() const;

  // Whether it is there, and not left out.
  bool has(Setting setting) const;
  int64_t integer(Setting setting) const;
  int64_t integer(Setting setting, int64_t otherwise) const;
  bool flag(Setting setting) const { return integer(setting, 0) != 0; }
  // One number counts as a list of one, and a nested list is flattened.
  Shape integers(Setting setting) const;
  // The same, with kUnknownSize for each number that is not known.
  Shape sizes(Setting setting) const;
  // Counted from 0, where the setting may count from the end.
  size_t axis(const Shape& shape, Setting setting = Setting::Axis) const;

 private:
  const Abstract* find(Setting setting) const;

  const Operator& op_;
  std::span<const AbstractRef> operands_;
};

// Of a tensor whose rank is known, or of a scalar.
const Shape& shapeOf(const Abstract& value);
size_t axisIn(const Shape& shape, int64_t axis);

// Arithmetic on sizes, where an unknown operand or an overflow gives an unknown size.
int64_t sizeSum(int64_t a, int64_t b);
int64_t sizeProduct(int64_t a, int64_t b);
int64_t sizeQuotient(const Shape& shape, int64_t size, int64_t parts);
constexpr bool sizesDiffer(int64_t a, int64_t b) { return a >= 0 && b >= 0 && a != b; }
bool shapesDiffer(const Shape& a, const Shape& b);

Shape broadcast(const Shape& a, const Shape& b);
Shape axesBetween(const Shape& shape, size_t begin, size_t end);
Shape operator+(Shape a, const Shape& b);

}  // namespace irnav
