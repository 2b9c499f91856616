#include "analysis/shapes/inference.h"

#include <algorithm>
#include <deque>

#include "analysis/shapes/lattice.h"
#include "analysis/shapes/rules.h"
#include "support/limits.h"

namespace irnav {
namespace {

using Abstracts = std::vector<AbstractRef>;

// After this many runs of one graph inside itself, its arguments are taken never to settle.
constexpr size_t kMostRecursions = 4;

// The families whose rule is so plain that a misfit counts even where the compiler typed the result.
bool isCertain(Misfit::Kind kind) {
  return kind == Misfit::Kind::Contraction || kind == Misfit::Kind::Broadcast ||
         kind == Misfit::Kind::Concatenation || kind == Misfit::Kind::ElementCount;
}

class Interpreter {
 public:
  Interpreter(const Program& program, const Semantics& semantics, const Task& task)
      : program_(program),
        dump_(program.dump),
        semantics_(semantics),
        task_(task),
        stale_(semantics.partition == Partition::Stale),
        places_(dump_.nodeCount()),
        graphs_(dump_.graphs().size()),
        faulted_(dump_.nodeCount()) {
    result_.values.assign(dump_.nodeCount(), bareAbstract(Kind::Pending));
    result_.grounds.resize(dump_.nodeCount());
    result_.order.resize(dump_.nodeCount());
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (const GraphId graph = dump_.node(node).graph; graph != kNone) places_[node] = graphs_[graph].size++;
    }
  }

  Inference run() && {
    if (dump_.entry() != kNone) runAlone(dump_.entry(), true);
    // No known call reaches the rest. Callers are mostly printed after what they call.
    for (auto graph = static_cast<GraphId>(graphs_.size()); graph-- > 0;) {
      if (!graphs_[graph].reached) runAlone(graph, !stale_);
    }
    for (AbstractRef& value : result_.values) {
      if (value->is(Kind::Pending)) value = bareAbstract();
    }
    return std::move(result_);
  }

 private:
  using Kind = Abstract::Kind;

  // One run of a graph.
  struct Run {
    GraphId graph = kNone;
    Run* outer = nullptr;  // where it finds the nodes that it captures
    Abstracts values;      // by the node's place in its graph; null until it is needed
  };

  struct Closure {
    GraphId graph = kNone;
    Run* outer = nullptr;
    Abstracts bound;
    bool differentiated = false;
  };

  struct GraphState {
    uint32_t size = 0;
    bool reached = false;
    std::vector<Abstracts> active;  // the arguments of its runs that have not returned
    // A training step calls the network, and then its differentiated copy. Only one of them is kept later.
    uint32_t plainRuns = 0;
    uint32_t differentiatedRuns = 0;
  };

  AbstractRef statedOrUnknown(NodeId node) const {
    return semantics_.stated[node] ? semantics_.stated[node] : bareAbstract();
  }

  void runAlone(GraphId graph, bool trustsParameters) {
    Abstracts arguments;
    for (const NodeId parameter : dump_.parameters(graph))
      arguments.push_back(trustsParameters ? statedOrUnknown(parameter) : bareAbstract());
    runGraph(graph, nullptr, std::move(arguments));
  }

  AbstractRef runGraph(GraphId graph, Run* outer, Abstracts arguments) {
    GraphState& state = graphs_[graph];
    state.reached = true;
    Run& run = runs_.emplace_back(Run{graph, outer, Abstracts(state.size)});
    const auto parameters = dump_.parameters(graph);
    for (size_t at = 0; at < parameters.size(); ++at)
      record(run, parameters[at], arguments[at], Grounds::Rule);
    state.active.push_back(std::move(arguments));
    for (const NodeId node : dump_.body(graph)) valueOf(run, node);
    state.active.pop_back();
    const NodeId result = dump_.graph(graph).result;
    return result == kNone ? bareAbstract() : valueOf(run, result);
  }

  void record(Run& run, NodeId node, const AbstractRef& value, Grounds grounds) {
    run.values[places_[node]] = value;
    if (result_.grounds[node] == Grounds::NotRun) result_.order[node] = nextInOrder_++;
    result_.grounds[node] = std::max(result_.grounds[node], grounds);
    result_.values[node] = joined(result_.values[node], value);
  }

  AbstractRef functionOf(std::vector<Closure> closures) {
    Abstract function{.kind = Kind::Function};
    for (Closure& closure : closures) {
      function.closures.push_back(static_cast<uint32_t>(closures_.size()));
      closures_.push_back(std::move(closure));
    }
    return std::make_shared<Abstract>(std::move(function));
  }

  AbstractRef valueOf(Run& from, NodeId node) {
    const GraphId graph = dump_.node(node).graph;
    if (graph == kNone) return bareAbstract();
    if (dump_.role(node) == Role::Graph) return functionOf({{graph, &from}});
    Run* run = &from;
    while (run != nullptr && run->graph != graph) run = run->outer;
    if (run == nullptr) {
      if (result_.grounds[node] != Grounds::NotRun) return result_.values[node];
      return stale_ ? bareAbstract() : statedOrUnknown(node);
    }
    if (const AbstractRef& known = run->values[places_[node]]) return known;
    if (depth_ >= limits::kNestingDepth) {
      result_.complete = false;
      return bareAbstract();
    }
    // A damaged dump can hold a cycle, which finds this.
    run->values[places_[node]] = bareAbstract();
    ++depth_;
    evaluate(*run, node);
    --depth_;
    return run->values[places_[node]];
  }

  // A name that the dump leaves ambiguous may be any of its candidates.
  AbstractRef valueOf(Run& run, const Reference& reference) {
    AbstractRef value;
    for (const NodeId target : dump_.targets(reference)) {
      const AbstractRef candidate = valueOf(run, target);
      value = value ? joined(value, candidate) : candidate;
    }
    return value ? value : bareAbstract();
  }

  struct Operands {
    Abstracts values;
    AbstractRef callee = bareAbstract();
  };

  Operands operandsOf(Run& run, NodeId node) {
    Operands operands{semantics_.of(node).constants};
    for (const Reference& reference : dump_.references(node)) {
      if (reference.use == Use::Callee) operands.callee = valueOf(run, reference);
      if (reference.use != Use::Operand || reference.slot >= operands.values.size()) continue;
      // Several references in one slot are a constant tuple of graphs.
      AbstractRef& slot = operands.values[reference.slot];
      slot = slot ? bareAbstract() : valueOf(run, reference);
    }
    for (AbstractRef& value : operands.values) {
      if (!value) value = bareAbstract();
    }
    return operands;
  }

  // Whether the compiler typed this node from the operands that it has now.
  bool dumpVouches(NodeId node, const Operands& operands) const {
    if (!semantics_.stated[node]) return false;
    return std::ranges::all_of(dump_.references(node), [&](const Reference& reference) {
      if (reference.use == Use::Callee) return !stale_;
      if (reference.use != Use::Operand || reference.slot >= operands.values.size()) return true;
      const Abstract& value = *operands.values[reference.slot];
      const NodeId target = dump_.target(reference);
      if (value.is(Kind::Token)) return true;
      if (target == kNone || dump_.role(target) == Role::Graph) return !stale_;
      return semantics_.stated[target] && isAsStated(value, *semantics_.stated[target], !stale_);
    });
  }

  void evaluate(Run& run, NodeId node) {
    constexpr size_t kStepsPerCheckpoint = 4096;
    if (++steps_ % kStepsPerCheckpoint == 0) task_.checkpoint();
    const Operands operands = operandsOf(run, node);
    const Role role = dump_.role(node);
    RuleOutcome outcome =
        computes(role) ? computed(node, operands.values) : RuleOutcome{handedOn(node, operands)};
    AbstractRef value = outcome.result ? outcome.result : bareAbstract();
    Grounds grounds = value->is(Kind::Unknown) ? Grounds::None : Grounds::Rule;

    // Where a stage is stale, a rule knows better than the dump. Elsewhere the compiler does.
    const bool mayDefer = grounds == Grounds::None || (!stale_ && (computes(role) || role == Role::Call));
    const bool certain = outcome.misfit && isCertain(outcome.misfit->kind);
    if (mayDefer && !certain && !value->is(Kind::Pending) && dumpVouches(node, operands)) {
      const AbstractRef settled = deferring(value, semantics_.stated[node]);
      if (settled != value && (grounds == Grounds::None || settled->isTensor())) grounds = Grounds::Stated;
      value = settled;
    } else if (outcome.misfit) {
      grounds = Grounds::Rule;
      if (!faulted_[node]) result_.faults.push_back({node, std::move(*outcome.misfit)});
      faulted_[node] = true;
    }
    record(run, node, value, grounds);
    if (role == Role::Collective && muted_ == 0) noteExchange(node, operands.values, value);
  }

  void noteExchange(NodeId node, const Abstracts& operands, const AbstractRef& value) {
    const Operator& op = semantics_.of(node);
    const bool receives = op.collective && op.collective->direction == Collective::Direction::Receive;
    const auto input = std::ranges::find(op.settings, Setting::Input, &SettingPlace::setting);
    const size_t slot = input == op.settings.end() ? 0 : input->slot;
    result_.exchanges.push_back({node, receives || slot >= operands.size() ? value : operands[slot]});
  }

  RuleOutcome computed(NodeId node, const Abstracts& operands) {
    const Operator& op = semantics_.of(node);
    if (op.family != Family::Differentiate) return applyRule(op, operands);
    if (operands.empty()) return {};
    return {derived(*operands[0], [](Closure& closure) { closure.differentiated = true; })};
  }

  template <typename Change>
  AbstractRef derived(const Abstract& function, const Change& change) {
    if (!function.is(Kind::Function)) return bareAbstract();
    std::vector<Closure> closures;
    for (const uint32_t id : function.closures) change(closures.emplace_back(closures_[id]));
    return functionOf(std::move(closures));
  }

  // For the roles that compute nothing themselves.
  AbstractRef handedOn(NodeId node, const Operands& operands) {
    const Abstracts& values = operands.values;
    const Role role = dump_.role(node);
    if (role == Role::Call) return called(*operands.callee, values);
    if (role == Role::MakeTuple) return tupleAbstract(values);
    if (role == Role::Effect) return bareAbstract(Kind::Token);
    if (values.empty()) return nullptr;
    if (role == Role::PassThrough || role == Role::Return) return values[0];
    if (role == Role::Switch) return chosen(values);
    if (role == Role::TupleItem) return itemOf(values);
    if (role != Role::Partial) return nullptr;
    return derived(*values[0], [&](Closure& closure) {
      closure.bound.insert(closure.bound.end(), values.begin() + 1, values.end());
    });
  }

  static AbstractRef itemOf(const Abstracts& operands) {
    const Abstract& tuple = *operands[0];
    if (tuple.is(Kind::Pending)) return operands[0];
    if (!tuple.is(Kind::Tuple) || operands.size() < 2) return nullptr;
    const int64_t count = std::ssize(tuple.items);
    const int64_t index = operands[1]->integer.value_or(count);
    return index >= -count && index < count ? tuple.items[index < 0 ? index + count : index] : nullptr;
  }

  static AbstractRef chosen(const Abstracts& operands) {
    const bool twoWay = operands.size() == 3;
    if (const auto known = operands[0]->integer; twoWay && known) return operands[*known != 0 ? 1 : 2];
    if (operands.size() < 2) return nullptr;
    // A choice among many has its arms in a tuple.
    const auto arms = twoWay ? std::span(operands).subspan(1) : std::span(operands[1]->items);
    AbstractRef value;
    for (const AbstractRef& arm : arms) value = value ? joined(value, arm) : arm;
    return value;
  }

  AbstractRef called(const Abstract& function, const Abstracts& arguments) {
    if (!function.is(Kind::Function)) return nullptr;
    AbstractRef value = bareAbstract(Kind::Pending);
    for (const uint32_t id : function.closures) {
      const Closure& closure = closures_[id];
      GraphState& state = graphs_[closure.graph];
      const uint32_t own = ++(closure.differentiated ? state.differentiatedRuns : state.plainRuns);
      const bool repeats = own <= (closure.differentiated ? state.plainRuns : state.differentiatedRuns) ||
                           !state.active.empty();
      muted_ += repeats ? 1 : 0;
      const AbstractRef result = calledOnce(closure, arguments);
      muted_ -= repeats ? 1 : 0;
      value = joined(value, closure.differentiated ? tupleAbstract({result, bareAbstract()}) : result);
    }
    return value;
  }

  AbstractRef calledOnce(const Closure& closure, const Abstracts& given) {
    const GraphState& state = graphs_[closure.graph];
    const auto parameters = dump_.parameters(closure.graph);
    Abstracts arguments = closure.bound;
    arguments.insert(arguments.end(), given.begin(), given.end());
    // Weights come last, and a call does not pass them.
    while (arguments.size() < parameters.size() && program_.traits.nodes[parameters[arguments.size()]].weight)
      arguments.push_back(statedOrUnknown(parameters[arguments.size()]));
    if (arguments.size() != parameters.size()) return bareAbstract();
    if (!state.active.empty()) {
      const Abstracts& before = state.active.back();
      std::ranges::transform(before, arguments, arguments.begin(), joined);
      if (arguments == before) return bareAbstract(Kind::Pending);
      if (state.active.size() >= kMostRecursions) return bareAbstract();
    }
    called_ += state.size;
    if (called_ > limits::kUnfoldedNodes + dump_.nodeCount() || depth_ + 1 >= limits::kNestingDepth) {
      result_.complete = false;
      return bareAbstract();
    }
    return runGraph(closure.graph, closure.outer, std::move(arguments));
  }

  const Program& program_;
  const Dump& dump_;
  const Semantics& semantics_;
  const Task& task_;
  bool stale_;
  std::vector<uint32_t> places_;
  std::vector<GraphState> graphs_;
  std::vector<bool> faulted_;
  // Closures and runs point to runs, so both stay where they are until the end.
  std::deque<Run> runs_;
  std::deque<Closure> closures_;
  Inference result_;
  size_t steps_ = 0;
  size_t called_ = 0;
  size_t depth_ = 0;
  size_t muted_ = 0;  // how many of the open calls repeat collectives that are listed already
  uint32_t nextInOrder_ = 0;
};

}  // namespace

const Abstract* Inference::correction(const Semantics& semantics, NodeId node) const {
  const Abstract& value = *values[node];
  const AbstractRef& stated = semantics.stated[node];
  if (!value.hasRank() || grounds[node] != Grounds::Rule) return nullptr;
  if (!stated) return &value;
  return stated->isTensor() && shapesDiffer(value.shape, stated->shape) ? &value : nullptr;
}

size_t Inference::memoryBytes() const {
  return values.size() * (sizeof(AbstractRef) + sizeof(Abstract) + sizeof(uint32_t) + sizeof(Grounds)) +
         exchanges.size() * sizeof(Exchange) + faults.size() * sizeof(Fault);
}

Inference inferShapes(const Program& program, const Semantics& semantics, const Task& task) {
  return Interpreter(program, semantics, task).run();
}

}  // namespace irnav
