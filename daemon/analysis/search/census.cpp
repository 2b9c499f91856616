#include "analysis/search/census.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace irnav {
namespace {

template <typename KeyOf>
std::vector<Count> countBy(const Dump& dump, const KeyOf& keyOf) {
  std::vector<Count> counts;
  std::unordered_map<Hash, size_t> positions;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (!dump.node(node).isOperation()) continue;
    const auto [scope, name] = keyOf(node);
    const auto [position, added] = positions.emplace(mix(scope.hash(), hashOf(name)), counts.size());
    if (added) counts.push_back({std::string(scope.text()), std::string(name)});
    ++counts[position->second].count;
  }
  std::ranges::sort(counts, [](const Count& a, const Count& b) {
    return std::tie(a.scope, b.count, a.name) < std::tie(b.scope, a.count, b.name);
  });
  return counts;
}

}  // namespace

std::vector<Count> countOperators(const Dump& dump) {
  return countBy(dump, [&](NodeId node) { return std::pair(Atom(), dump.op(node).text()); });
}

std::vector<Count> countDialects(const Dump& dump) {
  return countBy(dump, [&](NodeId node) {
    const std::string_view op = dump.op(node).text();
    const size_t dot = op.find('.');
    return std::pair(Atom(), op.substr(0, dot == std::string_view::npos ? 0 : dot));
  });
}

std::vector<Count> countOperatorsByScope(const Program& program) {
  return countBy(program.dump, [&](NodeId node) {
    return std::pair(program.traits.nodes[node].scope, program.dump.op(node).text());
  });
}

}  // namespace irnav
