#include "analysis/flow/call_tree.h"

#include <algorithm>
#include <unordered_set>

#include "support/limits.h"

namespace irnav {
namespace {

// Which side of a Switch names this graph, directly or through a Partial: 1, 2, or 0 for neither.
uint32_t switchSlotOf(const Dump& dump, NodeId function, bool throughPartial = true) {
  if (function == kNone || dump.uses(function).empty()) return 0;
  const Reference& use = dump.references()[dump.uses(function)[0]];
  const NodeId user = dump.owner(use);
  if (use.use != Use::Operand) return 0;
  if (dump.role(user) == Role::Switch) return use.slot <= 2 ? use.slot : 0;
  return throughPartial && dump.role(user) == Role::Partial ? switchSlotOf(dump, user, false) : 0;
}

std::vector<CallLink> calleesOf(const Dump& dump, const CallGraph& calls, GraphId graph) {
  std::vector<CallLink> links;
  for (const NodeId node : dump.body(graph)) {
    for (const CallGraph::Edge& edge : calls.calleesOf(node)) links.push_back({node, edge.graph});
  }
  std::unordered_set<GraphId> called;
  for (const CallLink& link : links) called.insert(link.graph);
  for (const NodeId node : dump.body(graph)) {
    for (const Reference& reference : dump.references(node)) {
      const NodeId header = reference.use == Use::Operand ? dump.target(reference) : kNone;
      if (header == kNone || dump.role(header) != Role::Graph) continue;
      if (called.insert(dump.node(header).graph).second)
        links.push_back({node, dump.node(header).graph, false});
    }
  }
  std::ranges::stable_sort(links, [&](const CallLink& a, const CallLink& b) {
    if (a.site != b.site) return a.site < b.site;
    return switchSlotOf(dump, dump.graph(a.graph).header) < switchSlotOf(dump, dump.graph(b.graph).header);
  });
  return links;
}

bool isControlFlow(const Dump& dump, GraphId graph) {
  const GraphKind kind = dump.graph(graph).kind;
  if (kind == GraphKind::Plain) return switchSlotOf(dump, dump.graph(graph).header) != 0;
  return kind != GraphKind::Forward && kind != GraphKind::Backward;
}

// The code after a loop is the other side of the Switch that picks the body.
bool leavesLoop(const Dump& dump, const CallGraph& calls, GraphId graph) {
  const auto callers = calls.callersOf(graph);
  if (callers.empty()) return false;
  return std::ranges::any_of(calls.calleesOf(callers[0].call), [&](const CallGraph::Edge& edge) {
    return dump.graph(edge.graph).kind == GraphKind::LoopBody;
  });
}

}  // namespace

std::vector<CallLink> callersOf(const Dump& dump, const CallGraph& calls, GraphId graph) {
  std::vector<CallLink> links;
  std::unordered_set<GraphId> calling;
  for (const CallGraph::Edge& edge : calls.callersOf(graph)) {
    links.push_back({edge.call, graph});
    calling.insert(dump.node(edge.call).graph);
  }
  if (dump.graph(graph).header == kNone) return links;
  for (const ReferenceId id : dump.uses(dump.graph(graph).header)) {
    const NodeId user = dump.owner(dump.references()[id]);
    if (dump.references()[id].use != Use::Operand || calling.contains(dump.node(user).graph)) continue;
    links.push_back({user, graph, false});
  }
  std::ranges::stable_sort(links, {}, &CallLink::site);
  return links;
}

std::vector<CallLink> callTreeOf(const Dump& dump, const CallGraph& calls, GraphId graph, uint32_t depth) {
  std::vector<CallLink> tree;
  std::vector<CallLink> pending;
  std::unordered_set<GraphId> unfolded;
  const auto unfold = [&](GraphId caller, uint32_t below) {
    unfolded.insert(caller);
    std::vector<CallLink> links = calleesOf(dump, calls, caller);
    for (CallLink& link : links) link.depth = below + 1;
    pending.insert(pending.end(), links.rbegin(), links.rend());
  };
  unfold(graph, 0);
  while (!pending.empty()) {
    CallLink& link = tree.emplace_back(pending.back());
    pending.pop_back();
    link.again = unfolded.contains(link.graph);
    if (link.again || (link.depth >= depth && !isControlFlow(dump, link.graph))) continue;
    link.cut = link.depth >= limits::kNestingDepth;
    if (!link.cut) unfold(link.graph, link.depth);
  }
  return tree;
}

std::string_view partPlayedBy(const Dump& dump, const CallGraph& calls, GraphId graph) {
  switch (dump.graph(graph).kind) {
    case GraphKind::LoopHead:
      return "loop head";
    case GraphKind::LoopBody:
      return "loop body";
    case GraphKind::Then:
      return "then";
    case GraphKind::Else:
      return "else";
    case GraphKind::After:
      return leavesLoop(dump, calls, graph) ? "loop exit" : "after";
    case GraphKind::Forward:
      return "forward";
    case GraphKind::Backward:
      return "backward";
    case GraphKind::Plain:
      break;
  }
  const uint32_t slot = switchSlotOf(dump, dump.graph(graph).header);
  if (slot == 0) return {};
  return slot == 1 ? "then" : "else";
}

}  // namespace irnav
