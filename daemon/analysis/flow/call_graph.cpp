#include "analysis/flow/call_graph.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/flow/inferred_bindings.h"
#include "analysis/flow/operands.h"

namespace irnav {
namespace {

// A node that may hold more functions and tuples than this keeps the first, which keeps the work linear.
constexpr size_t kHeldPerNode = 64;

// A tuple, or a graph with its first parameters bound.
struct Held {
  NodeId node = kNone;
  uint32_t bound = 0;
  bool operator==(const Held&) const = default;
};

class Solver {
 public:
  Solver(const Program& program, const Task& task)
      : program_(program), dump_(program.dump), task_(task), states_(dump_.nodeCount()) {}

  void solve() {
    for (NodeId id = 0; id < dump_.nodeCount(); ++id) seed(id);
    propagate();
    for (NodeId id = 0; id < dump_.nodeCount(); ++id) {
      if (dump_.role(id) == Role::Call && !states_[id].resolved) trustHints(id);
    }
    propagate();
    followFailure();
    propagate();
  }

  std::vector<CallGraph::Edge> edges;
  std::vector<CallGraph::Binding> bindings;

 private:
  struct State {
    std::vector<Held> held;
    std::vector<NodeId> flowsTo;
    std::vector<NodeId> watchers;  // the calls, Partials and tuple items that act on what it holds
    uint32_t delivered = 0;
    bool resolved = false;
  };

  void seed(NodeId id) {
    const Role role = dump_.role(id);
    if (role == Role::Graph || role == Role::MakeTuple) hold(id, {id});
    for (const Reference& reference : dump_.references(id)) {
      const bool operand = reference.use == Use::Operand;
      const bool first = operand && reference.slot == 0;
      const bool watches = role == Role::Call ? reference.use == Use::Callee
                                              : first && (role == Role::Partial || role == Role::TupleItem);
      const bool passes = role == Role::Switch ? operand && !first
                                               : first && (role == Role::PassThrough || role == Role::Return);
      for (const NodeId target : dump_.targets(reference)) {
        if (watches) states_[target].watchers.push_back(id);
        if (passes) connect(target, id);
      }
    }
  }

  void hold(NodeId id, Held value) {
    std::vector<Held>& held = states_[id].held;
    if (held.size() >= kHeldPerNode || std::ranges::find(held, value) != held.end()) return;
    held.push_back(value);
    pending_.push_back(id);
  }

  void connect(NodeId from, NodeId to) {
    if (from == to || !connected_.insert(uint64_t{from} << 32 | to).second) return;
    states_[from].flowsTo.push_back(to);
    for (const Held value : states_[from].held) hold(to, value);
  }

  void propagate() {
    for (size_t turn = 0; !pending_.empty(); ++turn) {
      if (turn % 4096 == 0) task_.checkpoint();
      State& state = states_[pending_.back()];
      pending_.pop_back();
      const Held value = state.held[state.delivered++];
      for (const NodeId to : state.flowsTo) hold(to, value);
      for (const NodeId watcher : state.watchers) act(watcher, value);
    }
  }

  void act(NodeId id, Held value) {
    if (dump_.role(value.node) == Role::MakeTuple) {
      // Calling a tuple is what is left of a Switch over a list of functions.
      const int32_t item = dump_.role(id) == Role::TupleItem ? program_.traits.nodes[id].item : -1;
      if (item >= 0) {
        for (const NodeId element : operandAt(dump_, value.node, item)) connect(element, id);
      } else if (dump_.role(id) != Role::Partial) {
        spread(value.node, id);
      }
    } else if (dump_.role(id) == Role::Partial) {
      const uint32_t count = std::max(operandCount(id), 1U) - 1;
      const GraphId graph = dump_.node(value.node).graph;
      if (value.bound + count > dump_.parameters(graph).size()) return;
      bind(id, 1, graph, value.bound);
      hold(id, {value.node, value.bound + count});
    } else if (dump_.role(id) == Role::Call && agreesWithHints(id, value.node)) {
      enter(id, dump_.node(value.node).graph, value.bound);
    }
  }

  void spread(NodeId tuple, NodeId id) {
    for (const Reference& reference : dump_.references(tuple)) {
      const NodeId element = reference.use == Use::Operand ? dump_.target(reference) : kNone;
      if (element == kNone) continue;
      if (dump_.role(id) == Role::TupleItem) {
        connect(element, id);
      } else if (dump_.role(element) == Role::Graph) {
        enter(id, dump_.node(element).graph, 0);
      }
    }
  }

  bool agreesWithHints(NodeId call, NodeId header) const {
    bool hinted = false;
    for (const Reference& reference : dump_.references(call)) {
      if (reference.use != Use::Hint || dump_.target(reference) == kNone) continue;
      if (dump_.target(reference) == header) return true;
      hinted = true;
    }
    return !hinted;
  }

  uint32_t operandCount(NodeId id) const { return program_.traits.nodes[id].operandCount; }

  void bind(NodeId site, uint32_t firstSlot, GraphId graph, size_t bound) {
    const auto parameters = dump_.parameters(graph);
    for (uint32_t slot = firstSlot; slot < operandCount(site) && bound < parameters.size(); ++slot) {
      add({site, slot, parameters[bound++]});
    }
  }

  void add(const CallGraph::Binding& binding) {
    bindings.push_back(binding);
    for (const NodeId argument : operandAt(dump_, binding.site, binding.slot))
      connect(argument, binding.parameter);
  }

  void enter(NodeId call, GraphId graph, size_t bound) {
    if (graph == kNone) return;
    states_[call].resolved = true;
    edges.push_back({call, graph});
    bind(call, 0, graph, bound);
    if (dump_.graph(graph).result != kNone) connect(dump_.graph(graph).result, call);
  }

  // Whatever bound the leading parameters is out of sight, so the call supplies the last ones.
  void trustHints(NodeId call) {
    for (const Reference& reference : dump_.references(call)) {
      const NodeId header = reference.use == Use::Hint ? dump_.target(reference) : kNone;
      if (header == kNone || dump_.role(header) != Role::Graph) continue;
      const size_t parameters = dump_.parameters(dump_.node(header).graph).size();
      enter(call, dump_.node(header).graph, parameters - std::min<size_t>(parameters, operandCount(call)));
    }
  }

  // Each step of a failed evaluation was inside the step before it, whatever that one looks like.
  void followFailure() {
    const auto& failure = dump_.failure();
    if (!failure || failure->kind == Failure::Kind::Cycle) return;
    for (size_t at = 1; at < failure->stack.size(); ++at) {
      const Failure::Step& caller = failure->stack[at - 1];
      const GraphId graph = dump_.node(failure->stack[at].node).graph;
      if (graph == kNone || states_[caller.node].resolved) continue;
      const bool adjacent = failure->stack[at].depth == caller.depth + 1;
      if (!adjacent && !bearsCalledName(program_, caller.node, graph)) continue;
      enter(caller.node, graph, dump_.parameters(graph).size());
      for (const CallGraph::Binding& binding : inferBindings(program_, caller.node, graph)) add(binding);
    }
  }

  const Program& program_;
  const Dump& dump_;
  const Task& task_;
  std::vector<State> states_;
  std::vector<NodeId> pending_;  // once for each value that a node has yet to deliver
  std::unordered_set<uint64_t> connected_;
};

template <typename Item>
std::vector<Item> sortedSet(std::vector<Item> items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

template <typename Item, typename Key, typename KeyOf>
std::span<const Item> withKey(const std::vector<Item>& items, const Key& key, const KeyOf& keyOf) {
  const auto first =
      std::partition_point(items.begin(), items.end(), [&](const Item& item) { return keyOf(item) < key; });
  return {first,
          std::partition_point(first, items.end(), [&](const Item& item) { return keyOf(item) == key; })};
}

}  // namespace

CallGraph::CallGraph(const Program& program, const Task& task) {
  Solver solver(program, task);
  solver.solve();
  byGraph_ = byCall_ = sortedSet(std::move(solver.edges));
  byParameter_ = bySite_ = sortedSet(std::move(solver.bindings));
  std::ranges::stable_sort(byGraph_, {}, &Edge::graph);
  std::ranges::stable_sort(byParameter_, {}, &Binding::parameter);
}

std::span<const CallGraph::Edge> CallGraph::calleesOf(NodeId call) const {
  return withKey(byCall_, call, [](const Edge& edge) { return edge.call; });
}

std::span<const CallGraph::Edge> CallGraph::callersOf(GraphId graph) const {
  return withKey(byGraph_, graph, [](const Edge& edge) { return edge.graph; });
}

std::span<const CallGraph::Binding> CallGraph::bindingsFrom(NodeId site, uint32_t slot) const {
  return withKey(bySite_, std::pair(site, slot), [](const Binding& b) { return std::pair(b.site, b.slot); });
}

std::span<const CallGraph::Binding> CallGraph::bindingsTo(NodeId parameter) const {
  return withKey(byParameter_, parameter, [](const Binding& binding) { return binding.parameter; });
}

std::span<const CallGraph::Binding> CallGraph::bindingsTo(NodeId parameter, NodeId site) const {
  return withKey(byParameter_, std::pair(parameter, site),
                 [](const Binding& binding) { return std::pair(binding.parameter, binding.site); });
}

size_t CallGraph::memoryBytes() const {
  return sizeof(CallGraph) + 2 * (byCall_.size() * sizeof(Edge) + bySite_.size() * sizeof(Binding));
}

}  // namespace irnav
