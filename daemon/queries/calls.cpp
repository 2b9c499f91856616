#include "queries/calls.h"

#include "analysis/flow/call_tree.h"
#include "analysis/viewing/positions.h"
#include "queries/common/nodes.h"
#include "queries/common/selection.h"

namespace irnav {
namespace {

// The graph is known only by its name, so it has the place of the operator that runs it.
CallEntry sealedCallee(const OpenStage& stage, NodeId node) {
  CallEntry callee{{{locationOf(stage, node)}}, locationOf(stage, node)};
  callee.kind = NodeKind::Graph;
  callee.name = "@" + std::string(stage.traits().nodes[node].label.text());
  callee.role = "not printed";
  callee.depth = 1;
  callee.again = false;
  return callee;
}

}  // namespace

std::optional<Calls> query::calls(Request& request, const CallsArguments& arguments) {
  const OpenStage stage = oneStage(request, arguments.at);
  const Dump& dump = stage.dump();
  const GraphId graph = graphAskedFor(request, arguments.at, stage);
  if (headerOf(dump, graph) == kNone) return std::nullopt;
  const auto calls = callGraphOf(request, stage);
  const auto graphInfo = [&](GraphId id) {
    return GraphInfo{fullNode(stage, headerOf(dump, id)), std::string(partPlayedBy(dump, *calls, id))};
  };
  const auto listOf = [&](const std::vector<CallLink>& links, bool ofCallers) {
    Listing<CallEntry> list;
    for (const CallLink& link : links) {
      if (!list.admits(limits::kResultItems)) continue;
      const GraphId other = ofCallers ? dump.node(link.site).graph : link.graph;
      const Location site = locationOf(stage, link.site);
      list.push_back({headerOf(dump, other) == kNone ? GraphInfo{{site}} : graphInfo(other), site,
                      link.called, link.cut});
      if (ofCallers) continue;
      list.back().depth = link.depth;
      list.back().again = link.again;
    }
    return request.capped(std::move(list));
  };
  const std::vector<CallLink> tree = callTreeOf(dump, *calls, graph, std::max(arguments.depth, 1U));
  std::vector<CallLink> direct = tree;
  std::erase_if(direct, [](const CallLink& link) { return link.depth > 1; });
  Calls result{graphInfo(graph), listOf(callersOf(dump, *calls, graph), true), listOf(direct, false),
               listOf(tree, false)};
  for (const NodeId node : dump.body(graph)) {
    if (!stage.traits().nodes[node].sealedCall) continue;
    for (Listing<CallEntry>* list : {&result.callees, &result.tree}) {
      if (list->admits(limits::kResultItems)) list->push_back(sealedCallee(stage, node));
    }
  }
  return result;
}

}  // namespace irnav
