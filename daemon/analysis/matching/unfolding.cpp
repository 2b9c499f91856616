// Runs a stage symbolically: calls are entered, and tuples, partial applications and branches with one live
// arm are seen through.
#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "analysis/matching/view.h"
#include "support/hash_table.h"

namespace irnav {
namespace {

// Unfolding can be exponential. Past these, a call stays a call, and its graph is run once on its own.
constexpr size_t kStepsPerNode = 16;
constexpr size_t kSpareSteps = 100000;
constexpr size_t kUsualRuns = 8;  // of a node; room for more costs nothing until it is used
constexpr size_t kDeepest = 400;
constexpr size_t kFarthestCapture = 64;

using RunId = uint32_t;

struct Symbol {
  Edge edge;
  RunId closure = kNone;  // of a graph: the run whose values it captures
  ItemId call = kNone;    // the outermost call that gave it
};
using Symbols = std::vector<Symbol>;

class Unfolder {
 public:
  Unfolder(const View& printed, const Task& task)
      : printed_(printed),
        dump_(printed.program().dump),
        task_(task),
        view_(printed.program(), printed.featuresByNode()),
        places_(dump_.nodeCount()),
        graphs_(dump_.graphs().size()),
        firstUses_(dump_.nodeCount()),
        budget_(kStepsPerNode * dump_.nodeCount() + kSpareSteps) {
    values_.reserve(kUsualRuns * dump_.nodeCount());
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (dump_.node(node).graph != kNone) places_[node] = graphs_[dump_.node(node).graph].size++;
    }
  }

  View unfold() && {
    runAlone(dump_.entry());
    size_t nextMentioned = 0;
    for (GraphId graph = 0; graph < graphs_.size(); ++graph) {
      // Mentioned graphs go first: what they capture has a value by now.
      while (nextMentioned < mentioned_.size()) runAlone(mentioned_[nextMentioned++]);
      runAlone(graph);
    }
    view_.finish();
    return std::move(view_);
  }

 private:
  struct GraphState {
    uint32_t size = 0;
    RunId latest = kNone;
    bool active = false;
    Hash latestCall = 0;
    Symbol latestResult;
  };
  struct Run {
    GraphId graph = kNone;
    RunId outer = kNone;
    size_t firstValue = 0;
  };

  struct FirstUse {
    Hash key = 0;
    ItemId item = kNone;
  };

  Role roleOf(ItemId item) const { return view_.features(item).role; }
  std::optional<Symbol>& valueIn(RunId run, NodeId node) {
    return values_[runs_[run].firstValue + places_[node]];
  }

  // The run of `graph` that is visible from `run`. Where the dump does not say how graphs nest, the latest.
  RunId visibleRun(GraphId graph, RunId run) const {
    if (graph == kNone) return kNone;
    for (size_t step = 0; run != kNone && step < kFarthestCapture; ++step, run = runs_[run].outer) {
      if (runs_[run].graph == graph) return run;
    }
    return graphs_[graph].latest;
  }

  // Equal uses of a node share an item, whatever side effects they come after.
  Symbol itemFor(NodeId node, std::span<const Symbol> inputs) {
    const Role role = dump_.role(node);
    Hash key = mix(0, node);
    if (role == Role::Effect && inputs.size() > 1) key = mix(key, inputs[1].edge.item);
    for (const Symbol& input : inputs) {
      const Edge& edge = input.edge;
      if (role != Role::Effect && !edge.ordering) key = mix(key, edge.source, edge.constant);
    }
    // Most nodes have one item, which spares a large table.
    FirstUse& first = firstUses_[node];
    if (first.item == kNone) first = {key, view_.size()};
    const ItemId item = first.key == key ? first.item : laterItems_.tryAdd(key, view_.size()).first;
    if (item == view_.size()) addItem(node, inputs);
    const bool wraps = role == Role::Compute && inputs.size() == 1 && inputs[0].edge.source != kNone &&
                       roleOf(inputs[0].edge.source) != Role::Compute;
    if (wraps || role == Role::MakeTuple || role == Role::Partial || role == Role::Switch)
      parts_[item].assign(inputs.begin(), inputs.end());
    return {{item, item, 0, printed_.featuresByNode()[node].ordering}};
  }

  void addItem(NodeId node, std::span<const Symbol> inputs) {
    edges_.clear();
    for (const Symbol& input : inputs) edges_.push_back(input.edge);
    view_.add(node, edges_);
    parts_.emplace_back();
    if (dump_.role(node) == Role::Graph) mentioned_.push_back(dump_.node(node).graph);
  }

  void runAlone(GraphId graph) {
    if (graph == kNone || graphs_[graph].latest != kNone) return;
    if (dump_.graph(graph).header != kNone) itemFor(dump_.graph(graph).header, {});
    const Symbol result = run(graph, kNone, {});
    if (dump_.graph(graph).result != kNone) itemFor(dump_.graph(graph).result, {&result, 1});
  }

  Symbol run(GraphId graph, RunId closure, std::span<const Symbol> arguments) {
    const auto id = static_cast<RunId>(runs_.size());
    runs_.push_back({graph, closure, values_.size()});
    values_.resize(values_.size() + graphs_[graph].size);
    steps_ += graphs_[graph].size;
    graphs_[graph].latest = id;
    graphs_[graph].active = true;
    size_t position = 0;
    for (const NodeId parameter : dump_.parameters(graph)) {
      const bool bound = position < arguments.size();
      Symbol value = bound ? arguments[position++] : itemFor(parameter, {});
      value.edge.ordering = value.edge.ordering || printed_.featuresByNode()[parameter].ordering;
      valueIn(id, parameter) = value;
      if (bound) noteStandIn(parameter, value, kNone);
    }
    for (const NodeId node : dump_.body(graph)) valueOf(node, id);
    graphs_[graph].active = false;
    return dump_.graph(graph).result == kNone ? Symbol() : valueOf(dump_.graph(graph).result, id);
  }

  Symbol valueOf(NodeId node, RunId from) {
    const GraphId graph = dump_.node(node).graph;
    if (dump_.role(node) == Role::Graph) {
      Symbol function = itemFor(node, {});
      if (graph != kNone) function.closure = visibleRun(dump_.graph(graph).parent, from);
      return function;
    }
    const RunId run = visibleRun(graph, from);
    if (run == kNone) return {};
    if (const std::optional<Symbol> known = valueIn(run, node)) return *known;
    if (depth_ > kDeepest + 2) return {};
    valueIn(run, node) = Symbol();  // a damaged dump may have a cycle
    if (++evaluated_ % 4096 == 0) task_.checkpoint();
    ++depth_;
    const Symbol value = evaluate(node, run);
    --depth_;
    valueIn(run, node) = value;
    return value;
  }

  Symbol evaluate(NodeId node, RunId run) {
    // The inputs of the evaluations in progress each have a list of their own, which is used again.
    if (inputsByDepth_.size() <= depth_) inputsByDepth_.resize(depth_ + 1);
    Symbols& inputs = inputsByDepth_[depth_];
    inputs.clear();
    steps_ += printed_.edges(node).size() / 4;
    for (const Edge& edge : printed_.edges(node))
      inputs.push_back(edge.item == kNone ? Symbol{edge} : valueOf(edge.item, run));
    if (inputs.empty()) return itemFor(node, {});
    const Symbol first = inputs[0];
    switch (dump_.role(node)) {
      case Role::Return:
        return first;
      case Role::PassThrough:
        return passedOn(itemFor(node, inputs), first);
      case Role::TupleItem:
        return element(node, itemFor(node, inputs), first);
      case Role::Call:
        break;
      default:
        return itemFor(node, inputs);
    }
    const Symbol site = itemFor(node, inputs);
    std::optional<Symbol> result = call(site.edge.item, first, std::span(inputs).subspan(1));
    if (!result || !isKnown(*result)) return site;
    view_.setInnerCall(site.edge.item, result->call);
    noteStandIn(node, *result, site.edge.item);
    result->call = site.edge.item;
    return *result;
  }

  static bool isKnown(const Symbol& value) { return value.edge.item != kNone || value.edge.constant != 0; }

  static Symbol passedOn(Symbol plumbing, const Symbol& value) {
    if (value.edge.source != kNone) plumbing.edge.source = value.edge.source;
    plumbing.closure = value.closure;
    return plumbing;
  }

  Symbol element(NodeId node, const Symbol& own, const Symbol& tuple) {
    const int32_t index = printed_.program().traits.nodes[node].item;
    const ItemId source = tuple.edge.source;
    if (source == kNone || index < 0) return own;
    const Symbols& parts = parts_[source];
    const bool hasItems = roleOf(source) == Role::MakeTuple || roleOf(source) == Role::Call;
    if (hasItems && std::cmp_less(index, parts.size()) && isKnown(parts[index])) {
      noteStandIn(node, parts[index], kNone);
      return parts[index];
    }
    // Differentiation makes a graph give its result and more, so a call that was not seen through is the same
    // source as its first item.
    return index == 0 && roleOf(source) == Role::Call ? passedOn(own, tuple) : own;
  }

  // The call's result, if it is known which graph runs.
  std::optional<Symbol> call(ItemId site, const Symbol& callee, std::span<const Symbol> arguments) {
    if (callee.edge.source == kNone || depth_ >= kDeepest || ++steps_ > budget_) return std::nullopt;
    ++depth_;
    const std::optional<Symbol> result = dispatch(site, callee, arguments);
    --depth_;
    return result;
  }

  // It is 0 unless the call's items follow from it alone. A function among the arguments has captures of its
  // own.
  Hash keyOfPlainCall(const Symbol& callee, std::span<const Symbol> arguments) const {
    if (callee.closure == kNone) return 0;
    Hash key = mix(1, callee.closure);
    for (const Symbol& argument : arguments) {
      const Edge& edge = argument.edge;
      if (edge.source != kNone && (roleOf(edge.source) == Role::Graph || !parts_[edge.source].empty()))
        return 0;
      key = edge.ordering ? mix(key, 0) : mix(key, edge.item, edge.source, edge.constant);
    }
    return key;
  }

  std::optional<Symbol> dispatch(ItemId site, const Symbol& callee, std::span<const Symbol> arguments) {
    const Role role = roleOf(callee.edge.source);
    if (role == Role::Graph) {
      const GraphId graph = dump_.node(view_.node(callee.edge.source)).graph;
      if (graph == kNone || graphs_[graph].active) return std::nullopt;
      // A training step runs its network twice, and the second run would make no new item.
      const Hash key = keyOfPlainCall(callee, arguments);
      if (key == 0 || key != graphs_[graph].latestCall)
        graphs_[graph].latestResult = run(graph, callee.closure, arguments);
      graphs_[graph].latestCall = key;
      return graphs_[graph].latestResult;
    }
    Symbols parts = parts_[callee.edge.source];
    if (parts.empty()) return std::nullopt;
    steps_ += parts.size() + arguments.size();
    if (role == Role::Partial) {
      parts.insert(parts.end(), arguments.begin(), arguments.end());
      return call(site, parts[0], std::span(parts).subspan(1));
    }
    if (role == Role::Switch) {
      std::optional<Symbol> result;
      size_t liveArms = 0;
      for (const Symbol& arm : std::span(parts).subspan(1)) {
        if (arm.edge.source == kNone) continue;
        ++liveArms;
        result = call(site, arm, arguments);
      }
      return liveArms == 1 ? result : std::nullopt;
    }
    // An operator on one function, such as differentiation, makes a function whose first item is the result.
    if (role == Role::Compute) {
      if (const auto result = call(site, parts[0], arguments)) parts_[site] = {*result};
    }
    return std::nullopt;
  }

  void noteStandIn(NodeId node, const Symbol& value, ItemId site) {
    view_.addStandIn({node, value.edge.ordering ? kNone : value.edge.source, site});
  }

  const View& printed_;
  const Dump& dump_;
  const Task& task_;
  View view_;
  std::vector<uint32_t> places_;  // of each node among those of its graph
  std::vector<GraphState> graphs_;
  std::vector<Run> runs_;
  std::vector<std::optional<Symbol>> values_;
  std::vector<GraphId> mentioned_;
  std::vector<Edge> edges_;  // scratch
  std::deque<Symbols> inputsByDepth_;
  std::vector<FirstUse> firstUses_;  // by node
  HashTable<ItemId> laterItems_;
  std::vector<Symbols> parts_;  // by item: of tuples and functions, as they were last evaluated
  size_t budget_;
  size_t steps_ = 0;
  size_t evaluated_ = 0;
  size_t depth_ = 0;
};

}  // namespace

View unfoldedView(const View& printed, const Task& task) { return Unfolder(printed, task).unfold(); }

}  // namespace irnav
