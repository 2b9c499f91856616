// Runs a stage symbolically: calls are entered, and tuples, partial applications and branches with one live
// arm are seen through.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "analysis/matching/view.h"
#include "support/hash_table.h"

namespace irnav {
namespace {

// Unfolding can be exponential. Past these, a call stays a call, and its graph is run once on its own.
constexpr size_t kStepsPerNode = 16;
constexpr size_t kSpareSteps = 100000;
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
  Unfolder(const Program& program, const std::vector<Features>& features, const Task& task)
      : program_(program),
        dump_(program.dump),
        task_(task),
        view_(program, features),
        places_(dump_.nodeCount()),
        graphs_(dump_.graphs().size()),
        items_(2 * size_t{dump_.nodeCount()}),
        budget_(kStepsPerNode * dump_.nodeCount() + kSpareSteps) {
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
  };
  struct Run {
    GraphId graph = kNone;
    RunId outer = kNone;
    size_t firstValue = 0;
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
  Symbol itemFor(NodeId node, Symbols inputs) {
    const Role role = dump_.role(node);
    Hash key = mix(0, node);
    edges_.clear();
    for (const Symbol& input : inputs) edges_.push_back(input.edge);
    if (role == Role::Effect && edges_.size() > 1) key = mix(key, edges_[1].item);
    for (const Edge& edge : edges_) {
      if (role != Role::Effect && !edge.ordering) key = mix(key, edge.source, edge.constant);
    }
    const auto [known, isNew] = items_.tryAdd(key, view_.size());
    const ItemId item = known;
    if (isNew) view_.add(node, edges_);
    if (isNew && role == Role::Graph) mentioned_.push_back(dump_.node(node).graph);
    const bool wraps = role == Role::Compute && inputs.size() == 1 && inputs[0].edge.source != kNone &&
                       roleOf(inputs[0].edge.source) != Role::Compute;
    if (wraps || role == Role::MakeTuple || role == Role::Partial || role == Role::Switch)
      parts_[item] = std::move(inputs);
    return {{item, item, 0, program_.traits.nodes[node].ordering}};
  }

  void runAlone(GraphId graph) {
    if (graph == kNone || graphs_[graph].latest != kNone) return;
    if (dump_.graph(graph).header != kNone) itemFor(dump_.graph(graph).header, {});
    const Symbol result = run(graph, kNone, {});
    if (dump_.graph(graph).result != kNone) itemFor(dump_.graph(graph).result, {result});
  }

  Symbol run(GraphId graph, RunId closure, const Symbols& arguments) {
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
      value.edge.ordering |= program_.traits.nodes[parameter].ordering;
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
    edges_.clear();
    appendPrintedEdges(program_, node, edges_);
    Symbols inputs;
    inputs.reserve(edges_.size());
    for (const Edge& edge : edges_) inputs.push_back({edge});
    steps_ += inputs.size() / 4;
    for (Symbol& input : inputs) {
      if (input.edge.item != kNone) input = valueOf(input.edge.item, run);
    }
    if (inputs.empty()) return itemFor(node, {});
    const Symbol first = inputs[0];
    switch (dump_.role(node)) {
      case Role::Return:
        return first;
      case Role::PassThrough:
        return passedOn(itemFor(node, std::move(inputs)), first);
      case Role::TupleItem:
        return element(node, itemFor(node, std::move(inputs)), first);
      case Role::Call:
        break;
      default:
        return itemFor(node, std::move(inputs));
    }
    const Symbol site = itemFor(node, inputs);
    inputs.erase(inputs.begin());
    std::optional<Symbol> result = call(site.edge.item, first, std::move(inputs));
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
    const int32_t index = program_.traits.nodes[node].item;
    const ItemId source = tuple.edge.source;
    if (source == kNone || index < 0) return own;
    const auto parts = parts_.find(source);
    const bool hasItems = roleOf(source) == Role::MakeTuple || roleOf(source) == Role::Call;
    if (hasItems && parts != parts_.end() && std::cmp_less(index, parts->second.size()) &&
        isKnown(parts->second[index])) {
      noteStandIn(node, parts->second[index], kNone);
      return parts->second[index];
    }
    // Differentiation makes a graph give its result and more, so a call that was not seen through is the same
    // source as its first item.
    return index == 0 && roleOf(source) == Role::Call ? passedOn(own, tuple) : own;
  }

  // The call's result, if it is known which graph runs.
  std::optional<Symbol> call(ItemId site, const Symbol& callee, Symbols arguments) {
    if (callee.edge.source == kNone || depth_ >= kDeepest || ++steps_ > budget_) return std::nullopt;
    ++depth_;
    const std::optional<Symbol> result = dispatch(site, callee, std::move(arguments));
    --depth_;
    return result;
  }

  std::optional<Symbol> dispatch(ItemId site, const Symbol& callee, Symbols arguments) {
    const Role role = roleOf(callee.edge.source);
    if (role == Role::Graph) {
      const GraphId graph = dump_.node(view_.node(callee.edge.source)).graph;
      if (graph == kNone || graphs_[graph].active) return std::nullopt;
      return run(graph, callee.closure, arguments);
    }
    const auto known = parts_.find(callee.edge.source);
    if (known == parts_.end() || known->second.empty()) return std::nullopt;
    const Symbols parts = known->second;
    steps_ += parts.size() + arguments.size();
    if (role == Role::Partial) {
      arguments.insert(arguments.begin(), parts.begin() + 1, parts.end());
      return call(site, parts[0], std::move(arguments));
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
      if (const auto result = call(site, parts[0], std::move(arguments))) parts_[site] = {*result};
    }
    return std::nullopt;
  }

  void noteStandIn(NodeId node, const Symbol& value, ItemId site) {
    view_.addStandIn({node, value.edge.ordering ? kNone : value.edge.source, site});
  }

  const Program& program_;
  const Dump& dump_;
  const Task& task_;
  View view_;
  std::vector<uint32_t> places_;  // of each node among those of its graph
  std::vector<GraphState> graphs_;
  std::vector<Run> runs_;
  std::vector<std::optional<Symbol>> values_;
  std::vector<GraphId> mentioned_;
  std::vector<Edge> edges_;  // scratch
  HashTable<ItemId> items_;
  std::unordered_map<ItemId, Symbols> parts_;  // of tuples and functions, as they were last evaluated
  size_t budget_;
  size_t steps_ = 0;
  size_t evaluated_ = 0;
  size_t depth_ = 0;
};

}  // namespace

View unfoldedView(const Program& program, const std::vector<Features>& features, const Task& task) {
  return Unfolder(program, features, task).unfold();
}

}  // namespace irnav
