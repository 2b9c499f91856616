// What a call in a failed evaluation was given, where that is no tensor. A failure dump shows the program
// as it was parsed, so such a value has often been packed, handed down and unpacked on its way.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/flow/evaluation.h"

namespace irnav {

// An operand of a statement, which is a constant or a reference.
struct Slot {
  NodeId node = kNone;
  uint32_t index = 0;
};

class ArgumentFinder {
 public:
  ArgumentFinder(const Program& program, const CallGraph& calls, const Evaluation& evaluation)
      : program_(program), dump_(program.dump), calls_(calls), evaluation_(evaluation) {}

  // Goes back through parameters and the items of tuples, to the slot at which the value was first handed
  // on. It stops wherever the way is not certain.
  Slot firstSlotOf(Slot slot) const;

  struct Keyword {
    std::string_view name;
    Slot value;
  };
  // The keyword arguments that a node holds: one for a keyword, several for a dictionary, else none.
  std::vector<Keyword> keywordsOf(NodeId node) const;

 private:
  Slot passedTo(NodeId parameter) const;
  NodeId nodeAt(Slot slot) const { return slot.node == kNone ? kNone : dump_.operand(slot.node, slot.index); }
  std::string_view keyAt(Slot slot) const;
  std::vector<Keyword> entriesOf(NodeId dictionary) const;

  const Program& program_;
  const Dump& dump_;
  const CallGraph& calls_;
  const Evaluation& evaluation_;
};

}  // namespace irnav
