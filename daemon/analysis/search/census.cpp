#include "analysis/search/census.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "analysis/flow/operands.h"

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

std::vector<LineCount> countByLine(const Program& program, const Provenance& provenance) {
  std::map<std::pair<std::string, uint32_t>, std::pair<LineCount, std::map<std::string, size_t>>> lines;
  std::unordered_map<Hash, size_t> copies;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (!program.dump.node(node).isOperation() || isPlumbing(program, node)) continue;
    const std::optional<Frame> frame = provenance.source(node);
    if (!frame) continue;
    auto& [line, ops] = lines[{frame->path, frame->line}];
    if (line.count++ == 0)
      line.frame = {frame->path, frame->line, 0, frame->line, 0, frame->text, frame->user};
    line.frame.shared = line.frame.shared || frame->shared;
    ++ops[std::string(program.dump.op(node).text())];
    const Attribution& origin = provenance.nodes[node];
    if (origin.basis != Basis::Traced || origin.origins.empty()) continue;
    const CallOrigin call = origin.origins[0];
    line.copies = std::max(line.copies, ++copies[mix(program.dump.op(node).hash(), call.stack, call.cell)]);
  }
  std::vector<LineCount> counts;
  for (auto& [place, entry] : lines) {
    LineCount& line = counts.emplace_back(std::move(entry.first));
    std::map<std::string, size_t>& ops = entry.second;
    for (const auto& [op, count] : ops) line.ops.push_back(op);
    std::ranges::stable_sort(line.ops, std::greater(), [&](const std::string& op) { return ops[op]; });
  }
  std::ranges::stable_sort(counts, std::greater(), &LineCount::count);
  return counts;
}

}  // namespace irnav
