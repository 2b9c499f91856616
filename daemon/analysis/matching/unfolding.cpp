// Runs a stage symbolically: calls are entered, and tuples, partial applications and branches with one live
// arm are seen through. A node keeps only the value of its latest run, which is also what a capture reads.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "analysis/matching/view.h"

namespace irnav {
namespace {

// Unfolding can be exponential. Past these, a call stays a call, and its graph is run once on its own.
constexpr size_t kStepsPerNode = 32;
constexpr size_t kSpareSteps = 100000;
constexpr size_t kDeepest = 400;

class Unfolder {
 public:
  Unfolder(const Program& program, const std::vector<Features>& features, const Task& task)
      : program_(program),
        dump_(program.dump),
        task_(task),
        view_(program, features),
        values_(dump_.nodeCount()),
        valueRun_(dump_.nodeCount(), 0),
        runs_(dump_.graphs().size(), 0),
        active_(dump_.graphs().size(), false),
        budget_(kStepsPerNode * dump_.nodeCount() + kSpareSteps) {}

  View unfold() && {
    if (dump_.entry() != kNone) runAlone(dump_.entry());
    size_t nextMentioned = 0;
    for (GraphId graph = 0; graph < runs_.size(); ++graph) {
      // Mentioned graphs go first: what they capture has a value by now.
      while (nextMentioned < mentioned_.size()) runAlone(mentioned_[nextMentioned++]);
      runAlone(graph);
    }
    view_.finish();
    return std::move(view_);
  }

 private:
  using Edges = std::vector<Edge>;

  Role roleOf(ItemId item) const { return view_.features(item).role; }

  // Equal uses of a node share an item, whatever side effects they come after.
  Edge itemFor(NodeId node, const Edges& edges) {
    const bool effect = dump_.role(node) == Role::Effect;
    Hash key = mix(0, node);
    if (effect && edges.size() > 1) key = mix(key, edges[1].item);
    for (const Edge& edge : edges) {
      if (!effect && !edge.ordering) key = mix(key, edge.source, edge.constant);
    }
    const auto [known, isNew] = items_.try_emplace(key, view_.size());
    if (isNew) view_.add(node, edges);
    if (isNew && dump_.role(node) == Role::Graph) mentioned_.push_back(dump_.node(node).graph);
    return {known->second, known->second, 0, program_.traits.nodes[node].ordering};
  }

  void runAlone(GraphId graph) {
    if (graph == kNone || runs_[graph] > 0) return;
    if (dump_.graph(graph).header != kNone) itemFor(dump_.graph(graph).header, {});
    const Edge result = run(graph, {});
    if (dump_.graph(graph).result != kNone) itemFor(dump_.graph(graph).result, {result});
  }

  Edge run(GraphId graph, const Edges& arguments) {
    ++runs_[graph];
    active_[graph] = true;
    size_t position = 0;
    for (const NodeId parameter : dump_.parameters(graph)) {
      const bool bound = position < arguments.size();
      values_[parameter] = bound ? arguments[position++] : itemFor(parameter, {});
      values_[parameter].ordering |= program_.traits.nodes[parameter].ordering;
      valueRun_[parameter] = runs_[graph];
      if (bound) noteStandIn(parameter, values_[parameter]);
    }
    for (const NodeId node : dump_.body(graph)) valueOf(node);
    steps_ += dump_.parameters(graph).size() + dump_.body(graph).size();
    active_[graph] = false;
    return dump_.graph(graph).result == kNone ? Edge() : values_[dump_.graph(graph).result];
  }

  Edge valueOf(NodeId node) {
    if (dump_.role(node) == Role::Graph) return itemFor(node, {});
    const GraphId graph = dump_.node(node).graph;
    if (graph == kNone || !active_[graph] || valueRun_[node] == runs_[graph] || depth_ >= kDeepest + 8) {
      return values_[node];
    }
    valueRun_[node] = runs_[graph];
    values_[node] = {};
    if (++evaluated_ % 4096 == 0) task_.checkpoint();
    ++depth_;
    values_[node] = evaluate(node);
    --depth_;
    return values_[node];
  }

  Edge evaluate(NodeId node) {
    Edges edges;
    appendPrintedEdges(program_, node, edges);
    steps_ += edges.size() / 4;
    for (Edge& edge : edges) {
      if (edge.item != kNone) edge = valueOf(edge.item);
    }
    if (edges.empty()) return itemFor(node, edges);
    if (dump_.role(node) == Role::Return) return edges[0];

    Edge value = itemFor(node, edges);
    std::optional<Edge> inner;
    if (dump_.role(node) == Role::PassThrough && edges[0].source != kNone) value.source = edges[0].source;
    if (dump_.role(node) == Role::TupleItem)
      inner = element(edges[0].source, program_.traits.nodes[node].item);
    // Differentiation makes a graph give its result and more. A call that was not seen through is then the
    // same source as its first item.
    const bool isFirstItem = dump_.role(node) == Role::TupleItem && program_.traits.nodes[node].item == 0;
    if (isFirstItem && edges[0].source != kNone && roleOf(edges[0].source) == Role::Call)
      value.source = edges[0].source;
    if (dump_.role(node) == Role::Call)
      inner = call(value.item, edges[0].source, {edges.begin() + 1, edges.end()});
    if (!inner || (inner->item == kNone && inner->constant == 0)) return value;
    noteStandIn(node, *inner);
    return *inner;
  }

  std::optional<Edge> element(ItemId tuple, int32_t index) const {
    if (tuple == kNone || index < 0) return std::nullopt;
    if (const auto wrapped = wrappedResults_.find(tuple); wrapped != wrappedResults_.end() && index == 0) {
      return wrapped->second;
    }
    if (roleOf(tuple) != Role::MakeTuple || std::cmp_greater_equal(index, view_.edges(tuple).size())) {
      return std::nullopt;
    }
    return view_.edges(tuple)[index];
  }

  // The call's result, if it is known which graph runs.
  std::optional<Edge> call(ItemId site, ItemId callee, Edges arguments) {
    if (callee == kNone || depth_ >= kDeepest || ++steps_ > budget_) return std::nullopt;
    ++depth_;
    const std::optional<Edge> result = dispatch(site, callee, std::move(arguments));
    --depth_;
    return result;
  }

  std::optional<Edge> dispatch(ItemId site, ItemId callee, Edges arguments) {
    if (roleOf(callee) == Role::Graph) {
      const GraphId graph = dump_.node(view_.node(callee)).graph;
      if (graph == kNone || active_[graph]) return std::nullopt;
      return run(graph, arguments);
    }
    const Edges parts(view_.edges(callee).begin(), view_.edges(callee).end());
    steps_ += parts.size();
    if (parts.empty()) return std::nullopt;
    if (roleOf(callee) == Role::Partial) {
      arguments.insert(arguments.begin(), parts.begin() + 1, parts.end());
      return call(site, parts[0].source, std::move(arguments));
    }
    if (roleOf(callee) == Role::Switch) {
      std::optional<Edge> result;
      size_t liveArms = 0;
      for (const Edge& arm : std::span(parts).subspan(1)) {
        if (arm.source == kNone) continue;
        ++liveArms;
        result = call(site, arm.source, arguments);
      }
      return liveArms == 1 ? result : std::nullopt;
    }
    // An operator on one function, such as differentiation, makes a function that gives its result and more.
    if (roleOf(callee) == Role::Compute && parts.size() == 1) {
      if (const auto result = call(site, parts[0].source, std::move(arguments)))
        wrappedResults_[site] = *result;
    }
    return std::nullopt;
  }

  void noteStandIn(NodeId node, const Edge& value) {
    if (value.source != kNone && !value.ordering) view_.addStandIn(node, value.source);
  }

  const Program& program_;
  const Dump& dump_;
  const Task& task_;
  View view_;
  std::vector<Edge> values_;        // by node
  std::vector<uint32_t> valueRun_;  // by node: the run of its graph that gave the value
  std::vector<uint32_t> runs_;      // by graph
  std::vector<bool> active_;        // by graph
  std::vector<GraphId> mentioned_;
  std::unordered_map<Hash, ItemId> items_;
  std::unordered_map<ItemId, Edge> wrappedResults_;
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
