#include "analysis/search/scope_tree.h"

#include <algorithm>
#include <unordered_map>

#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

class Builder {
 public:
  explicit Builder(const Program& program) : program_(program), dump_(program.dump) {}

  ScopeTree build(Prefixed prefixed) && {
    if (prefixed == Prefixed::WithOriginal) collectRoots();
    tree_.scopes.resize(1);
    tree_.ofNode.assign(dump_.nodeCount(), 0);
    const bool scoped = std::ranges::any_of(program_.traits.nodes,
                                            [](const NodeTraits& node) { return !node.scope.empty(); });
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (!dump_.node(node).isOperation()) continue;
      tree_.ofNode[node] = scoped ? scopeAt(program_.traits.nodes[node].scope, node) : graphOf(node);
      ++tree_.scopes[tree_.ofNode[node]].own;
    }
    for (size_t id = tree_.scopes.size(); id-- > 0;) {
      ScopeEntry& scope = tree_.scopes[id];
      scope.total += scope.own;
      if (id != 0) tree_.scopes[scope.parent].total += scope.total;
    }
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (!program_.traits.nodes[node].weight) continue;
      tree_.ofNode[node] = ownerOf(node);
      tree_.scopes[tree_.ofNode[node]].weights.push_back(node);
    }
    return std::move(tree_);
  }

 private:
  void collectRoots() {
    for (const NodeTraits& node : program_.traits.nodes) {
      const std::string_view root = node.scope.text().substr(0, node.scope.text().find('/'));
      if (!root.empty() && !tree_.roots.contains(root)) tree_.roots.emplace(root);
    }
  }

  ScopeId childOf(ScopeId parent, std::string_view name, NodeId node) {
    const auto [child, added] = children_.emplace(mix(parent, hashOf(name)), tree_.scopes.size());
    if (added) {
      tree_.scopes.push_back({std::string(name), parent, tree_.scopes[parent].depth + 1, node});
      tree_.scopes[parent].children.push_back(child->second);
    }
    return child->second;
  }

  ScopeId scopeAt(Atom path, NodeId node, ScopeId within = 0) {
    const auto [known, added] = byPath_.emplace(mix(within, path.hash()), within);
    if (!added) return known->second;
    for (const std::string_view name : split(tree_.withoutPrefix(path.text()), '/')) {
      if (tree_.scopes[known->second].depth >= limits::kNestingDepth) break;
      if (!name.empty()) known->second = childOf(known->second, name, node);
    }
    return known->second;
  }

  ScopeId graphOf(NodeId node) {
    const GraphId graph = dump_.node(node).graph;
    if (graph == kNone || dump_.graph(graph).header == kNone) return 0;
    return scopeAt(program_.traits.nodes[node].region, node,
                   childOf(0, dump_.name(dump_.graph(graph).header).text(), node));
  }

  // fc2.weight belongs to …/fc2-Dense, although the optimiser uses it too.
  size_t resemblance(NodeId weight, NodeId user) const {
    const auto names = split(program_.traits.nodes[weight].label.text(), '.');
    size_t count = 0;
    for (ScopeId scope = tree_.ofNode[user]; scope != 0; scope = tree_.scopes[scope].parent) {
      const std::string_view name = tree_.scopes[scope].name;
      count += std::ranges::count(names, name.substr(0, name.find('-')));
    }
    return count;
  }

  ScopeId ownerOf(NodeId weight) const {
    constexpr size_t kMostUsers = 64;
    std::vector<NodeId> reached = {weight};
    ScopeId best = 0;
    std::tuple<bool, size_t, bool> bestRank;
    for (size_t at = 0; at < reached.size(); ++at) {
      const NodeId node = reached[at];
      const Role role = dump_.role(node);
      const bool computes = role == Role::Compute || role == Role::Call;
      const std::tuple rank(!program_.traits.nodes[node].backward, resemblance(weight, node), computes);
      if (at > 0 && role != Role::Effect && (best == 0 || rank > bestRank)) {
        best = tree_.ofNode[node];
        bestRank = rank;
      }
      if (computes || role == Role::Effect || role == Role::MakeTuple) continue;
      for (const ReferenceId use : dump_.uses(node)) {
        if (reached.size() == kMostUsers) break;
        reached.push_back(dump_.owner(dump_.references()[use]));
      }
    }
    return best;
  }

  const Program& program_;
  const Dump& dump_;
  ScopeTree tree_;
  std::unordered_map<Hash, ScopeId> byPath_;
  std::unordered_map<Hash, ScopeId> children_;
};

}  // namespace

std::string_view ScopeTree::withoutPrefix(std::string_view path) const {
  const std::string_view root = path.substr(0, path.find('/'));
  const size_t underscore = root.rfind('_');
  const bool prefixed = underscore != std::string_view::npos && roots.contains(root.substr(underscore + 1));
  return prefixed ? path.substr(underscore + 1) : path;
}

std::string ScopeTree::pathOf(ScopeId scope) const {
  std::vector<std::string> names;
  for (; scope != 0; scope = scopes[scope].parent) names.push_back(scopes[scope].name);
  std::ranges::reverse(names);
  return join(names, "/");
}

std::vector<ScopeId> ScopeTree::depthFirst() const {
  std::vector<ScopeId> order;
  for (std::vector<ScopeId> pending = {0}; !pending.empty();) {
    const ScopeId scope = pending.back();
    pending.pop_back();
    if (scope != 0) order.push_back(scope);
    pending.insert(pending.end(), scopes[scope].children.rbegin(), scopes[scope].children.rend());
  }
  return order;
}

ScopeTree scopeTreeOf(const Program& program, Prefixed prefixed) { return Builder(program).build(prefixed); }

}  // namespace irnav
