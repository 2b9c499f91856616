// Finds what differs between a node and its counterpart. Numbers, debug names, ids, scopes and frames do not
// count.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/matching/matching.h"

namespace irnav {

enum class Change : uint8_t { Operator, Operands, Shape, Type, DeviceFormat, Attributes, Region };

class Changes {
 public:
  void add(Change change) { bits_ |= 1U << static_cast<unsigned>(change); }
  void add(Changes more) { bits_ |= more.bits_; }
  bool has(Change change) const { return (bits_ >> static_cast<unsigned>(change) & 1U) != 0; }
  bool empty() const { return bits_ == 0; }

 private:
  uint32_t bits_ = 0;
};

struct Comparison {
  const Program& from;
  const Program& to;
  const Matching& matching;
  // The name that a reference of `to` (Forward) or of `from` has in the text. It is asked only for a
  // reference that its stage does not define, as in an excerpt.
  std::function<std::string(Direction, const Reference&)> written = {};
};

Changes changesBetween(const Comparison& stages, NodeId from, NodeId to);

// One difference in detail. `before` and `after` are in the dump's own words, and empty where there is
// nothing.
struct Difference {
  enum class Kind : uint8_t {
    Operator,  // A side without an operator is a parameter.
    Callee,
    Operand,       // `number` counts from 1.
    MoreOperands,  // `number` further operands differ, and are not listed.
    Successor,     // A branch leads to another block.
    Shape,
    Type,
    DeviceFormat,
    Attribute,         // `key` has another value.
    AttributeAdded,    // `after` is the whole "key: value".
    AttributeRemoved,  // `before` is the whole "key: value".
    Region,
  };
  Kind kind = Kind::Operator;
  std::string before = {};
  std::string after = {};
  std::string key = {};
  size_t number = 0;
  // Names are given out anew in each stage, so two different values can have the same name.
  bool onlyNameIsSame = false;
};

std::vector<Difference> differencesBetween(const Comparison& stages, NodeId from, NodeId to);

}  // namespace irnav
