#include "analysis/provenance/execution.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace irnav {
namespace {

// Entering every call can take exponential time, so the work is bounded.
constexpr size_t kWorkPerNode = 64;
constexpr size_t kSpareWork = 1000000;
constexpr size_t kMostAlternatives = 32;
constexpr size_t kDeepestValue = 16;
constexpr size_t kFarthestOwner = 64;

using ValueId = uint32_t;  // kNone is a constant, a token, or not known
using RunId = uint32_t;

struct Symbolic {
  enum class Kind : uint8_t {
    Result,    // of the step `id`
    Tuple,     // of `parts`; a dictionary has the node that made it as `id`
    Choice,    // one of `parts`
    Function,  // the graph `id`, with its first parameters bound to `parts`
  };
  Kind kind = Kind::Result;
  uint32_t id = kNone;
  std::vector<ValueId> parts = {};
  RunId closure = kNone;  // the run whose values a function captures
  // A transform such as differentiation made this function, so its result may be the first item of a tuple.
  bool isTransformed = false;
};

// Runs are on a stack of their own, since an unrolled loop nests two calls for each round.
class Executor {
 public:
  Executor(const CluedProgram& program, const Task& task)
      : dump_(program.dump),
        traits_(program.traits),
        clues_(program.clues.nodes),
        task_(task),
        places_(dump_.nodeCount()),
        graphs_(dump_.graphs().size()),
        budget_(kWorkPerNode * dump_.nodeCount() + kSpareWork) {
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (dump_.node(node).graph != kNone) places_[node] = graphs_[dump_.node(node).graph].size++;
    }
  }

  Execution run() && {
    if (dump_.entry() != kNone) runAlone(dump_.entry());
    // A graph that others only call is best entered from them, so those that nothing mentions go first.
    for (const bool mentioned : {false, true}) {
      for (GraphId graph = 0; graph < graphs_.size(); ++graph) {
        const NodeId header = dump_.graph(graph).header;
        if (graphs_[graph].latest == kNone && (mentioned || header == kNone || dump_.uses(header).empty()))
          runAlone(graph);
      }
    }
    result_.users.resize(result_.steps.size());
    for (StepId step = 0; step < result_.steps.size(); ++step) {
      for (const Execution::Input& input : result_.inputsOf(step)) result_.users[input.step].push_back(step);
    }
    return std::move(result_);
  }

 private:
  struct GraphState {
    uint32_t size = 0;
    RunId latest = kNone;
    bool isRunning = false;
  };
  struct Run {
    GraphId graph = kNone;
    RunId outer = kNone;
    ActivationId activation = kNone;
    size_t firstValue = 0;
    ValueId result = kNone;
  };
  struct OpenRun {
    RunId run = kNone;
    size_t next = 0;                    // in the body; the call in progress, if there is one
    std::vector<ValueId> callees = {};  // of that call, yet to be entered, last first
    std::vector<ValueId> results = {};  // of those that were entered
    bool isCalling = false;
    RunId firstOfCall = 0;                   // the first run that this call started
    std::pair<RunId, RunId> otherArms = {};  // the runs of the earlier arms of the branch that it is in
    bool isTransformed = false;
    Hash branch = 0;
  };

  void runAlone(GraphId graph) {
    result_.activations.push_back({.graph = graph, .isReached = graph == dump_.entry()});
    enter(graph, kNone, {}, static_cast<ActivationId>(result_.activations.size() - 1));
    while (!open_.empty()) advance();
  }

  void enter(GraphId graph, RunId closure, const std::vector<ValueId>& arguments, ActivationId activation) {
    const auto run = static_cast<RunId>(runs_.size());
    runs_.push_back({graph, closure, activation, nodeValues_.size()});
    nodeValues_.resize(nodeValues_.size() + graphs_[graph].size, kNone);
    work_ += graphs_[graph].size;
    graphs_[graph].latest = run;
    graphs_[graph].isRunning = true;
    result_.visits.push_back({graph, activation});
    const auto parameters = dump_.parameters(graph);
    for (size_t at = 0; at < parameters.size(); ++at) {
      valueIn(run, parameters[at]) = at < arguments.size() ? arguments[at] : addStep(parameters[at], run, {});
    }
    open_.push_back({.run = run});
  }

  void advance() {
    if (++turns_ % 4096 == 0) task_.checkpoint();
    OpenRun& open = open_.back();
    const auto body = dump_.body(runs_[open.run].graph);
    if (open.next == body.size()) return leave();
    const NodeId node = body[open.next];
    if (dump_.role(node) != Role::Call) return finish(node, evaluate(node, open.run));
    if (!open.isCalling) {
      open.callees = calleesOf(node, open.run);
      if (open.callees.empty()) return finish(node, addStep(node, open.run, operandsOf(node, open.run)));
      open.isCalling = true;
      open.firstOfCall = static_cast<RunId>(runs_.size());
    }
    if (open.callees.empty()) return finish(node, choice(open.results));
    const ValueId callee = open.callees.back();
    open.callees.pop_back();
    call(node, callee);
  }

  void finish(NodeId node, ValueId value) {
    OpenRun& open = open_.back();
    valueIn(open.run, node) = value;
    if (dump_.role(node) == Role::Return) runs_[open.run].result = value;
    open.results.clear();
    open.isCalling = false;
    ++open.next;
  }

  void leave() {
    const Run& run = runs_[open_.back().run];
    graphs_[run.graph].isRunning = false;
    ValueId value = run.result;
    if (open_.back().isTransformed) value = choice({value, add({Symbolic::Kind::Tuple, kNone, {value}})});
    open_.pop_back();
    if (!open_.empty()) open_.back().results.push_back(value);
  }

  void call(NodeId node, ValueId callee) {
    OpenRun& open = open_.back();
    Symbolic function = values_[callee];
    const GraphState& state = graphs_[function.id];
    if (state.isRunning) return;
    if (work_ > budget_) {
      result_.isComplete = false;
      return;
    }
    ActivationId activation = runs_[open.run].activation;
    const bool goesOn = continues(node, function.id);
    const bool isLaterArm = open.firstOfCall < runs_.size();
    const auto otherArms =
        isLaterArm ? std::pair(open.firstOfCall, static_cast<RunId>(runs_.size())) : open.otherArms;
    // Both arms may end in a call of the code after the branch, which is to run once.
    if (goesOn && dump_.graph(function.id).kind == GraphKind::After && state.latest >= otherArms.first &&
        state.latest < otherArms.second && runs_[state.latest].activation == activation) {
      open.results.push_back(runs_[state.latest].result);
      return;
    }
    if (!goesOn) {
      result_.activations.push_back(
          {activation, node, function.id, result_.activations[activation].isReached});
      activation = static_cast<ActivationId>(result_.activations.size() - 1);
    }
    for (const ValueId argument : operandsOf(node, open.run)) function.parts.push_back(argument);
    const bool forks = isLaterArm || !open.callees.empty();
    const Hash branch = forks ? mix(open.branch, open.callees.size()) : open.branch;
    enter(function.id, function.closure, function.parts, activation);
    open_.back().branch = branch;
    open_.back().otherArms = otherArms;
    open_.back().isTransformed = function.isTransformed;
  }

  // Whether the callee is more of the calling function: a branch, a loop, or what an entry wraps.
  bool continues(NodeId call, GraphId callee) const {
    const auto functionOf = [&](GraphId graph) {
      const NodeId header = dump_.graph(graph).header;
      return header == kNone ? kNone : clues_[header].site;
    };
    const bool isPart = dump_.graph(callee).kind != GraphKind::Plain || clues_[call].site == kNone ||
                        clues_[call].siteIsGuessed || clues_[call].site == functionOf(callee);
    return isPart && functionOf(callee) == functionOf(dump_.node(call).graph);
  }

  std::vector<ValueId> calleesOf(NodeId call, RunId run) {
    std::vector<ValueId> callees;
    std::vector<NodeId> hinted;
    for (const Reference& reference : dump_.references(call)) {
      if (reference.use == Use::Callee) collectFunctions(valueOf(reference, run), callees);
      const NodeId hint = reference.use == Use::Hint ? dump_.target(reference) : kNone;
      if (hint != kNone && dump_.role(hint) == Role::Graph) hinted.push_back(hint);
    }
    if (callees.empty()) {
      // Whatever bound the leading parameters is out of sight, so the call supplies the last ones.
      for (const NodeId header : hinted) {
        const size_t parameters = dump_.parameters(dump_.node(header).graph).size();
        callees.push_back(valueOf(header, run));
        values_.back().parts.resize(
            parameters - std::min<size_t>(parameters, traits_.nodes[call].operandCount), kNone);
      }
    }
    std::ranges::reverse(callees);
    return callees;
  }

  // A tuple that is called is what is left of a Switch over a list of functions.
  void collectFunctions(ValueId value, std::vector<ValueId>& functions, size_t depth = 0) const {
    if (value == kNone || depth > 2 || functions.size() >= kMostAlternatives) return;
    if (values_[value].kind == Symbolic::Kind::Function) return functions.push_back(value);
    for (const ValueId part : values_[value].parts) collectFunctions(part, functions, depth + 1);
  }

  ValueId evaluate(NodeId node, RunId run) {
    if (dump_.role(node) == Role::Effect) return kNone;
    std::vector<ValueId> operands = operandsOf(node, run);
    const ValueId first = operands.empty() ? kNone : operands[0];
    switch (dump_.role(node)) {
      case Role::Return:
      case Role::PassThrough:
        return first;
      case Role::MakeTuple:
        return add({Symbolic::Kind::Tuple, kNone, std::move(operands)});
      case Role::TupleItem:
        return itemOf(first, node, run);
      case Role::Switch:
        return operands.empty() ? kNone : choice({operands.begin() + 1, operands.end()});
      default:
        break;
    }
    if (clues_[node].packing != SourceClues::Packing::None) return unpack(node, first, operands.at(1));
    if (first == kNone || values_[first].kind != Symbolic::Kind::Function)
      return addStep(node, run, operands);
    Symbolic function = values_[first];
    if (dump_.role(node) == Role::Partial) {
      function.parts.insert(function.parts.end(), operands.begin() + 1, operands.end());
    } else {
      function.isTransformed = true;
    }
    return add(std::move(function));
  }

  ValueId unpack(NodeId node, ValueId first, ValueId second) {
    const SourceClues& clues = clues_[node];
    if (clues.packing == SourceClues::Packing::Keyword) return second;
    if (clues.packing == SourceClues::Packing::Dictionary) {
      if (second == kNone || values_[second].kind != Symbolic::Kind::Tuple) return second;
      return add({Symbolic::Kind::Tuple, node, values_[second].parts});
    }
    if (first == kNone || values_[first].kind != Symbolic::Kind::Tuple || values_[first].id == kNone)
      return first;
    const Symbolic& dictionary = values_[first];
    const auto keys = split(clues_[dictionary.id].keys.text(), '\n');
    const auto at = static_cast<size_t>(std::ranges::find(keys, clues.keys.text()) - keys.begin());
    return at < keys.size() && at < dictionary.parts.size() ? dictionary.parts[at] : choice(dictionary.parts);
  }

  ValueId itemOf(ValueId tuple, NodeId node, RunId run) {
    if (tuple == kNone) return kNone;
    const int32_t index = traits_.nodes[node].item;
    const std::vector<ValueId> alternatives =
        values_[tuple].kind == Symbolic::Kind::Choice ? values_[tuple].parts : std::vector{tuple};
    std::vector<ValueId> items;
    for (const ValueId each : alternatives) {
      const Symbolic& value = values_[each];
      if (value.kind == Symbolic::Kind::Result) {
        // Only an operator with several results has items.
        if (traits_.nodes[result_.steps[value.id].node].shape.empty())
          items.push_back(addStep(node, run, {each}));
      } else if (index < 0) {
        items.insert(items.end(), value.parts.begin(), value.parts.end());
      } else if (std::cmp_less(index, value.parts.size())) {
        items.push_back(value.parts[index]);
      }
    }
    return choice(items);
  }

  ValueId choice(const std::vector<ValueId>& values) {
    std::vector<ValueId> parts;
    const auto take = [&](ValueId value) {
      if (parts.size() < kMostAlternatives && std::ranges::find(parts, value) == parts.end())
        parts.push_back(value);
    };
    for (const ValueId value : values) {
      if (value == kNone) continue;
      if (values_[value].kind != Symbolic::Kind::Choice) {
        take(value);
      } else {
        std::ranges::for_each(values_[value].parts, take);
      }
    }
    if (parts.size() < 2) return parts.empty() ? kNone : parts[0];
    return add({Symbolic::Kind::Choice, kNone, std::move(parts)});
  }

  ValueId addStep(NodeId node, RunId run, const std::vector<ValueId>& operands) {
    const auto first = static_cast<uint32_t>(result_.inputs.size());
    for (uint32_t slot = 0; slot < operands.size(); ++slot) addInputs(operands[slot], slot, false, 0);
    const auto count = static_cast<uint32_t>(result_.inputs.size() - first);
    result_.steps.push_back(
        {node, runs_[run].activation, first, count, open_.empty() ? 0 : open_.back().branch});
    return add({Symbolic::Kind::Result, static_cast<StepId>(result_.steps.size() - 1)});
  }

  void addInputs(ValueId id, uint32_t position, bool isOneOfSeveral, size_t depth) {
    if (id == kNone || depth > kDeepestValue) return;
    if (++work_ > budget_ && depth > 0) {
      result_.isComplete = false;
      return;
    }
    const Symbolic& value = values_[id];
    if (value.kind == Symbolic::Kind::Result) result_.inputs.push_back({value.id, position, isOneOfSeveral});
    if (value.kind == Symbolic::Kind::Function) return;
    for (uint32_t at = 0; at < value.parts.size(); ++at) {
      const bool isChoice = value.kind == Symbolic::Kind::Choice;
      addInputs(value.parts[at], isChoice ? position : static_cast<uint32_t>(mix(position, at)),
                isOneOfSeveral || isChoice, depth + 1);
    }
  }

  std::vector<ValueId> operandsOf(NodeId node, RunId run) {
    std::vector<ValueId> operands(traits_.nodes[node].operandCount, kNone);
    work_ += operands.size() / 4;
    for (const Reference& reference : dump_.references(node)) {
      if (reference.use != Use::Operand || reference.slot >= operands.size()) continue;
      const ValueId value = valueOf(reference, run);
      ValueId& operand = operands[reference.slot];
      operand = operand == kNone ? value : choice({operand, value});
    }
    return operands;
  }

  ValueId valueOf(const Reference& reference, RunId run) {
    const auto targets = dump_.targets(reference);
    if (targets.size() == 1) return valueOf(targets[0], run);
    // Of the nodes that share a variable's name, the last ones are the likeliest to be captured.
    std::vector<ValueId> values;
    for (const NodeId target : targets.last(std::min(targets.size(), kMostAlternatives)))
      values.push_back(valueOf(target, run));
    return choice(values);
  }

  ValueId valueOf(NodeId node, RunId from) {
    const GraphId graph = dump_.node(node).graph;
    if (graph == kNone || traits_.nodes[node].ordering) return kNone;
    if (dump_.role(node) == Role::Graph) {
      const GraphId parent = dump_.graph(graph).parent;
      return add({Symbolic::Kind::Function, graph, {}, parent == kNone ? from : ownerOf(parent, from)});
    }
    const RunId run = ownerOf(graph, from);
    return run == kNone ? kNone : valueIn(run, node);
  }

  // The run of `graph` whose values `run` can capture. Where the dump does not say how graphs nest, the
  // latest.
  RunId ownerOf(GraphId graph, RunId run) const {
    for (size_t step = 0; run != kNone && step < kFarthestOwner; ++step, run = runs_[run].outer) {
      if (runs_[run].graph == graph) return run;
    }
    return graphs_[graph].latest;
  }

  ValueId& valueIn(RunId run, NodeId node) { return nodeValues_[runs_[run].firstValue + places_[node]]; }

  ValueId add(Symbolic value) {
    values_.push_back(std::move(value));
    return static_cast<ValueId>(values_.size() - 1);
  }

  const Dump& dump_;
  const Traits& traits_;
  const std::vector<SourceClues>& clues_;
  const Task& task_;
  Execution result_;
  std::vector<uint32_t> places_;  // of each node among those of its graph
  std::vector<GraphState> graphs_;
  std::vector<Run> runs_;
  std::vector<OpenRun> open_;
  std::vector<Symbolic> values_;
  std::vector<ValueId> nodeValues_;
  size_t budget_;
  size_t work_ = 0;
  size_t turns_ = 0;
};

}  // namespace

Execution execute(const CluedProgram& program, const Task& task) { return Executor(program, task).run(); }

}  // namespace irnav
