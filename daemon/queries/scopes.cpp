#include "queries/scopes.h"

#include "analysis/search/scope_tree.h"
#include "queries/common/nodes.h"
#include "queries/common/selection.h"

namespace irnav {

Listing<ScopeRow> query::scopes(Request& request, const ScopesArguments& arguments) {
  const OpenStage stage = oneStage(request, arguments.at);
  const ScopeTree tree = scopeTreeOf(stage.trueProgram());
  Listing<ScopeRow> rows;
  for (const ScopeId id : tree.depthFirst()) {
    const ScopeEntry& scope = tree.scopes[id];
    const bool isFolded = arguments.depth > 0 && scope.depth > arguments.depth;
    if (!isFolded && rows.admits(limitOf(arguments.limit))) {
      rows.push_back({locationOf(stage, scope.first), tree.pathOf(id), scope.depth, scope.total, scope.own});
      rows.back().text = scope.name;
    }
    if (rows.omitted > 0) continue;
    // The weights of a folded scope go to the row that it is folded into.
    for (const NodeId weight : scope.weights)
      rows.back().weights.emplace_back(nodeInfo(stage, weight)).label =
          stage.traits().nodes[weight].label.text();
  }
  return request.capped(std::move(rows));
}

}  // namespace irnav
