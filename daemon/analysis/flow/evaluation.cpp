#include "analysis/flow/evaluation.h"

namespace irnav {

Evaluation::Evaluation(const Program& program, const CallGraph& calls) : dump_(program.dump) {
  const auto& failure = dump_.failure();
  if (!failure) return;
  for (const Failure::Step& step : failure->stack) ranks_.emplace(step.node, ranks_.size() + 1);
  std::unordered_set<GraphId> entered;
  for (const Failure::Step& step : failure->stack) {
    const auto callees = calls.calleesOf(step.node);
    if (callees.size() == 1 && !entered.insert(callees[0].graph).second)
      addLoop(calls, callees[0].graph, step.node);
  }
}

// The loop is the graphs on the stack from its head to the call that goes back there.
void Evaluation::addLoop(const CallGraph& calls, GraphId head, NodeId backEdge) {
  heads_.insert(head);
  for (std::vector<NodeId> pending = {backEdge}; !pending.empty();) {
    const GraphId graph = dump_.node(pending.back()).graph;
    pending.pop_back();
    if (graph == kNone || graph == head || !bodies_.insert(graph).second) continue;
    for (const CallGraph::Edge& edge : calls.callersOf(graph)) {
      if (rankOf(edge.call) > 0) pending.push_back(edge.call);
    }
  }
}

size_t Evaluation::rankOf(NodeId node) const {
  const auto found = ranks_.find(node);
  return found == ranks_.end() ? 0 : found->second;
}

bool Evaluation::showsFirstIteration(NodeId node) const {
  const GraphId graph = dump_.node(node).graph;
  return heads_.contains(graph) || bodies_.contains(graph);
}

bool Evaluation::isLoopVariable(NodeId node) const {
  return dump_.role(node) == Role::Parameter && heads_.contains(dump_.node(node).graph);
}

}  // namespace irnav
