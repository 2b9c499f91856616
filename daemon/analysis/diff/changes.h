// What differs between a node and its counterpart. Numbers, debug names, ids, scopes and frames do not count.
#pragma once

#include <cstdint>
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
  std::vector<std::string_view> names() const;  // "operator", "device format"

 private:
  uint32_t bits_ = 0;
};

struct Comparison {
  const Program& from;
  const Program& to;
  const Matching& matching;
};

Changes changesBetween(const Comparison& stages, NodeId from, NodeId to);

// One short phrase for each difference: "shape (192, 48) → (24, 48)".
std::vector<std::string> spellOutChanges(const Comparison& stages, NodeId from, NodeId to);

}  // namespace irnav
