#include "analysis/tensors/graph_run.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "analysis/flow/operands.h"
#include "support/limits.h"

namespace irnav {
namespace {

// Slots come from file names, and must not decide how much memory is taken.
constexpr uint32_t kMostSlots = 4096;
constexpr size_t kLongestPlumbing = 8;

// Draws the graph's edges between the calls of one run.
class Wiring {
 public:
  Wiring(const Program& program, GraphRun& run) : program_(program), dump_(program.dump), run_(run) {}

  void connect() {
    for (CallId id = 0; id < run_.calls.size(); ++id) {
      KernelCall& call = run_.calls[id];
      if (call.node == kNone) continue;
      connectOperands(call, id);
      callOf_[call.node] = id;
    }
    fillInParameters();
    if (!dump_.graphs().empty()) {
      const NodeId result = dump_.graph(dump_.entry() == kNone ? 0 : dump_.entry()).result;
      if (result != kNone) addReturned(dump_.operand(result, 0), 0);
    }
    for (KernelCall& call : run_.calls) call.isRead = call.node != kNone && areReadersDumped(call.node, 0);
  }

 private:
  bool isToken(NodeId node, uint32_t slot) const {
    const NodeId operand = dump_.operand(node, slot);
    return operand != kNone && program_.traits.nodes[operand].ordering;
  }

  // Such a kernel takes a token last. The first token of a graph is a constant, which is never dumped.
  bool hasEffects(const KernelCall& call) const {
    const uint32_t count = program_.traits.nodes[call.node].operandCount;
    if (count < 2 || isToken(call.node, count - 1)) return count >= 2;
    return dump_.operand(call.node, count - 1) == kNone && call.operands.size() < count &&
           std::ranges::any_of(
               dump_.uses(call.node),
               [&](ReferenceId use) {
                 return dump_.role(dump_.owner(dump_.references()[use])) == Role::Effect;
               });
  }

  bool takesWeightItself(NodeId node, uint32_t slot) const {
    const NodeId operand = dump_.operand(node, slot);
    return operand != kNone && program_.traits.nodes[operand].weight;
  }

  // A kernel with side effects may change any weight that it takes without a load. An optimizer takes its
  // weight first, and leaves those of another shape alone, such as the learning rate.
  bool mayUpdate(NodeId node, uint32_t slot) const {
    const auto shapeAt = [&](uint32_t at) { return program_.traits.nodes[dump_.operand(node, at)].shape; };
    return takesWeightItself(node, slot) && (!takesWeightItself(node, 0) || shapeAt(slot) == shapeAt(0));
  }

  // A parameter's own file shows it at the end of the step, which serves if nothing changed it meanwhile.
  void fillInParameters() {
    const std::unordered_map<NodeId, TensorId> files(run_.parameters.begin(), run_.parameters.end());
    for (KernelCall& call : run_.calls) {
      for (Feed& feed : call.operands) {
        const auto file = feed.tensor == kNone && feed.node != kNone ? files.find(feed.node) : files.end();
        if (file == files.end() || (updaters_.contains(feed.node) && !feed.isUpdated)) continue;
        feed.tensor = file->second;
        if (feed.isUpdated) call.results[feed.result] = feed.tensor;
      }
    }
  }

  void connectOperands(KernelCall& call, CallId id) {
    const bool effects = hasEffects(call);
    call.role = dump_.role(call.node);
    uint32_t count = program_.traits.nodes[call.node].operandCount;
    while (count > 0 && isToken(call.node, count - 1)) --count;
    call.operands.resize(std::max<size_t>(call.operands.size(), count));
    for (uint32_t slot = 0; slot < count; ++slot) {
      const TensorId own = call.operands[slot].tensor;
      Feed& feed = call.operands[slot] = feedOf(call.node, slot);
      if (effects && mayUpdate(call.node, slot)) {
        feed = {Feed::Kind::Weight, true, feed.node, kNone, static_cast<uint32_t>(call.results.size()), own};
        updaters_[feed.node] = {id, feed.result};
        call.results.push_back(own);
      } else if (own != kNone) {
        feed.tensor = own;
        shareWithProducer(feed);
      }
    }
  }

  // Where only inputs were dumped, they stand for the outputs that they are.
  void shareWithProducer(const Feed& feed) {
    if (feed.call == kNone) return;
    KernelCall& producer = run_.calls[feed.call];
    if (feed.result < producer.results.size() && producer.results[feed.result] == kNone)
      producer.results[feed.result] = feed.tensor;
  }

  Feed feedOf(NodeId user, uint32_t slot) const {
    int32_t item = -1;
    for (size_t hops = 0; hops < dump_.nodeCount(); ++hops) {
      if (referenceAtSlot(dump_, user, slot) == nullptr) return {Feed::Kind::Constant};
      const NodeId node = dump_.operand(user, slot);
      if (node == kNone) break;
      const Role role = dump_.role(node);
      const bool picks = role == Role::MakeTuple && item >= 0;
      if (role != Role::PassThrough && role != Role::TupleItem && !picks)
        return feedFrom(node, std::max(item, 0));
      user = node;
      slot = picks ? std::exchange(item, -1) : 0;
      if (role == Role::TupleItem) item = program_.traits.nodes[node].item;
    }
    return {};
  }

  Feed feedFrom(NodeId node, uint32_t result) const {
    Feed feed = {.kind = Feed::Kind::Kernel, .node = node, .result = result};
    if (const auto updater = updaters_.find(node); updater != updaters_.end()) {
      std::tie(feed.call, feed.result) = updater->second;
    } else if (const auto call = callOf_.find(node); call != callOf_.end()) {
      feed.call = call->second;
    } else if (dump_.role(node) == Role::Parameter) {
      feed.kind = program_.traits.nodes[node].weight ? Feed::Kind::Weight : Feed::Kind::Input;
    }
    if (feed.call != kNone && feed.result < run_.calls[feed.call].results.size())
      feed.tensor = run_.calls[feed.call].results[feed.result];
    return feed;
  }

  void addReturned(NodeId value, size_t depth) {
    if (value == kNone || depth > limits::kNestingDepth || run_.returned.size() > dump_.nodeCount()) return;
    const NodeId node = producerOf(dump_, value);
    if (dump_.role(node) == Role::MakeTuple) {
      for (uint32_t slot = 0; slot < program_.traits.nodes[node].operandCount; ++slot)
        addReturned(dump_.operand(node, slot), depth + 1);
    } else if (dump_.role(node) == Role::TupleItem) {
      Feed feed = feedOf(node, 0);
      if (feed.node != kNone)
        run_.returned.push_back(feedFrom(feed.node, std::max(program_.traits.nodes[node].item, 0)));
    } else if (program_.traits.nodes[node].containsTensor) {
      const auto call = callOf_.find(node);
      const uint32_t outputs = call == callOf_.end() ? 1 : run_.calls[call->second].outputs;
      for (uint32_t result = 0; result < outputs; ++result) run_.returned.push_back(feedFrom(node, result));
    }
  }

  bool areReadersDumped(NodeId node, size_t depth) const {
    return std::ranges::all_of(dump_.uses(node), [&](ReferenceId use) {
      const Reference& reference = dump_.references()[use];
      const NodeId user = dump_.owner(reference);
      const Role role = dump_.role(user);
      if (role == Role::Effect || role == Role::Return || (role == Role::PassThrough && reference.slot > 0))
        return true;
      if (role != Role::PassThrough && role != Role::TupleItem && role != Role::MakeTuple)
        return callOf_.contains(user);
      return depth < kLongestPlumbing && areReadersDumped(user, depth + 1);
    });
  }

  const Program& program_;
  const Dump& dump_;
  GraphRun& run_;
  std::unordered_map<NodeId, CallId> callOf_;
  std::unordered_map<NodeId, std::pair<CallId, uint32_t>> updaters_;  // of a weight so far, with the result
};

void addTensor(KernelCall& call, const DumpedStep::Tensor& tensor, TensorId id) {
  if (tensor.side == DumpedStep::Side::Input) {
    call.operands.resize(std::max<size_t>(call.operands.size(), tensor.slot + 1));
    call.operands[tensor.slot].tensor = id;
  } else {
    call.outputs = std::max(call.outputs, tensor.slot + 1);
    call.results.resize(call.outputs, kNone);
    call.results[tensor.slot] = id;
  }
}

}  // namespace

std::vector<GraphRun> graphRunsOf(const DumpedStep& step, int64_t graph, std::span<const NodeId> nodes,
                                  const Program* program, const std::vector<bool>& unreadable) {
  std::vector<TensorId> order;
  for (TensorId id = 0; id < step.tensors.size(); ++id) {
    if (step.kernels[step.tensors[id].kernel].graph == graph && step.tensors[id].slot < kMostSlots)
      order.push_back(id);
  }
  const auto placeOf = [&](TensorId id) {
    return std::tie(step.tensors[id].kernel, step.tensors[id].side, step.tensors[id].slot);
  };
  std::ranges::sort(order, {},
                    [&](TensorId id) { return std::tuple(placeOf(id), step.tensors[id].time, id); });

  // The nth tensor at one slot of a kernel is of the nth run.
  std::vector<GraphRun> runs;
  std::vector<uint64_t> starts(step.kernels.size(), UINT64_MAX);
  uint32_t round = 0;
  for (size_t at = 0; at < order.size(); ++at) {
    const DumpedStep::Tensor& tensor = step.tensors[order[at]];
    round = at > 0 && placeOf(order[at - 1]) == placeOf(order[at]) ? round + 1 : 0;
    if (round == runs.size()) runs.push_back({graph, round, UINT64_MAX});
    GraphRun& run = runs[round];
    const TensorId id = order[at] < unreadable.size() && unreadable[order[at]] ? kNone : order[at];
    run.time = std::min(run.time, tensor.time);
    starts[tensor.kernel] = std::min(starts[tensor.kernel], tensor.time);
    if (step.kernels[tensor.kernel].isParameter) {
      if (id != kNone) run.parameters.emplace_back(nodes[tensor.kernel], id);
      continue;
    }
    if (run.calls.empty() || run.calls.back().kernel != tensor.kernel)
      run.calls.push_back(
          {.kernel = tensor.kernel, .node = nodes[tensor.kernel], .results = {kNone}, .outputs = 1});
    addTensor(run.calls.back(), tensor, id);
  }
  for (GraphRun& run : runs) {
    // A graph is printed with each node after all that it depends on.
    std::ranges::stable_sort(
        run.calls, {}, [&](const KernelCall& call) { return std::pair(call.node, starts[call.kernel]); });
    if (program != nullptr) Wiring(*program, run).connect();
  }
  return runs;
}

}  // namespace irnav
