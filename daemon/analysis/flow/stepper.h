// One step of a trace: where the value at a position comes from, or goes to.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/flow/call_graph.h"

namespace irnav {

struct WalkState {
  enum class Mode : uint8_t {
    Value,     // the node's result
    Function,  // upstream: the node's result, which something calls
    Argument,  // downstream: the operand at `slot` of a call or a Partial
  };
  NodeId node = kNone;
  uint32_t items = 0;  // which part of a nested tuple is meant; 0 for all of the value
  Mode mode = Mode::Value;
  uint32_t slot = 0;

  // How the walk came here. These do not tell positions apart.
  NodeId via = kNone;
  bool assumed = false;
  Hash firstHidden = 0;

  Hash key() const { return mix(node, items, static_cast<Hash>(mode), slot); }
};

class Stepper {
 public:
  Stepper(const Program& program, const CallGraph& calls, bool down, bool all);

  WalkState startAt(NodeId node);
  bool shows(const WalkState& position) const;
  void step(const WalkState& from, std::vector<WalkState>& next);

 private:
  struct Items {
    uint32_t index = 0;
    uint32_t rest = 0;
    uint32_t depth = 0;
  };
  uint32_t pushItem(NodeId node, uint32_t items, uint32_t index);

  void stepUp(const WalkState& from, std::vector<WalkState>& next);
  void addOperands(NodeId node, uint32_t firstSlot, WalkState like, std::vector<WalkState>& next) const;
  void addOperand(NodeId node, uint32_t slot, WalkState like, std::vector<WalkState>& next) const;
  void upFromParameter(const WalkState& from, std::vector<WalkState>& next);
  void upFromCall(const WalkState& from, std::vector<WalkState>& next);
  bool returnedBefore(NodeId call) const;
  NodeId typedAs(NodeId node) const;
  NodeId likelyCaptured(NodeId call) const;

  void stepDown(const WalkState& from, std::vector<WalkState>& next);
  void downInto(const WalkState& from, const Reference& use, std::vector<WalkState>& next);
  void downFromArgument(const WalkState& from, std::vector<WalkState>& next);
  void downFromReturn(const WalkState& from, std::vector<WalkState>& next);

  bool enter(GraphId graph, NodeId call);
  NodeId enteredThrough(GraphId graph) const;  // kNone when any caller may be meant

  const Program& program_;
  const Dump& dump_;
  const CallGraph& calls_;
  bool down_;
  bool all_;
  std::unordered_map<GraphId, NodeId> entered_;
  std::unordered_set<GraphId> open_;    // the walk started in these, or came out into them
  std::unordered_set<NodeId> onStack_;  // of a failed evaluation
  std::vector<Items> items_ = {{}};
  std::unordered_map<uint64_t, uint32_t> itemIds_;
  std::unordered_map<NodeId, uint32_t> nestings_;
};

}  // namespace irnav
