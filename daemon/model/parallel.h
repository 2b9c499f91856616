// What a parallel compilation says about an operator. A strategy has one list for each tensor operand, which
// says into how many parts each of its axes is cut. Each rank holds one such slice of the whole tensor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/frame.h"
#include "model/shape.h"

namespace irnav {

using Strategy = std::vector<Shape>;

// How a stage's stated shapes relate to what one rank holds.
enum class Partition : uint8_t {
  Typed,    // they are this rank's, or the program is not parallel
  Planned,  // the program is not cut yet: shapes are whole, and transfers between ranks are placeholders
  Stale,    // the program is cut but not typed again: old nodes state whole shapes, and new ones none
};

// Why the compiler inserted an operator.
enum class Purpose : uint8_t {
  User,            // it did not: the program asks for it
  Redistribution,  // joins two strategies that disagree
  Forward,         // finishes an operator whose summed axis is cut
  Gradient,        // sums a weight's gradient over the ranks that share the weight
  Optimiser,       // rebuilds a weight that the optimiser keeps in pieces
  Pipeline,        // hands a tensor to another pipeline stage
  Bookkeeping,     // marks a place for a later pass
};

struct Sharding {
  Strategy strategy;
  std::vector<Shape> wholeOperands;  // where the dump keeps them
  bool isDefault = false;            // the compiler chose the strategy
  bool hasNoRule = false;            // the compiler only assumes that axis 0 of the result is cut as well
  Purpose purpose = Purpose::User;
};

struct Collective {
  enum class Direction : uint8_t { Group, Send, Receive };
  Direction direction = Direction::Group;
  std::string group;
  std::vector<int64_t> members;  // empty where the node does not list them
  bool everyRank = false;
  std::string weight;            // whose gradient or pieces it carries
  std::string reduction;         // sum, max
  std::optional<int64_t> root;   // of a broadcast, or of a reduction to one rank
  std::optional<int64_t> peer;   // a rank
  std::optional<int64_t> place;  // the peer's, among the members
  int64_t tag = 0;
  bool shapesMayDiffer = false;  // between the ranks of a healthy group
  bool idle = false;             // it has no group, and so does nothing
};

// What the log of a compilation says when the compiler refuses an operator's strategy.
struct Refusal {
  std::string name;               // as in the log: MatMulInfo33
  std::string op;                 // may be that of a whole class of operators
  std::vector<uint32_t> numbers;  // what the digits of the name can mean, likeliest first
  std::string reason;
  std::optional<int64_t> rank;  // that wrote the log
  Strategy strategy;            // empty where the log gives none
  std::vector<Shape> shapes;    // those that the reason names
  std::vector<Frame> frames;    // innermost first
};

}  // namespace irnav
