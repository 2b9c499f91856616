#include "model/dump_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "support/limits.h"

namespace irnav {
namespace {

template <unsigned Bits>
uint32_t clampTo(size_t value) {
  return static_cast<uint32_t>(std::min<size_t>(value, (size_t{1} << Bits) - 1));
}

bool standsBefore(const Reference& a, const Reference& b) {
  return a.line != b.line ? a.line < b.line : a.column < b.column;
}

}  // namespace

NodeId DumpBuilder::addNode(const Node& node) {
  dump_.nodes_.push_back(node);
  return nodeCount() - 1;
}

GraphId DumpBuilder::addGraph(const Graph& graph) {
  dump_.graphs_.push_back(graph);
  return graphCount() - 1;
}

ReferenceId DumpBuilder::addReference(NodeId owner, Span where, Use use, size_t slot, NodeId target) {
  dump_.references_.push_back(
      {where.line, clampTo<24>(where.column), use, clampTo<20>(slot), clampTo<12>(where.length), target});
  owners_.push_back(owner);
  return static_cast<ReferenceId>(owners_.size() - 1);
}

void DumpBuilder::link(ReferenceId id, std::span<const NodeId> targets) {
  if (targets.size() <= 1) return link(id, targets.empty() ? kNone : targets[0]);
  auto& candidates = dump_.candidates_;
  link(id, Dump::kSeveral | static_cast<uint32_t>(candidates.size()));
  candidates.push_back(static_cast<uint32_t>(targets.size()));
  candidates.insert(candidates.end(), targets.begin(), targets.end());
}

void DumpBuilder::addProblem(uint32_t line, uint32_t column, std::string message) {
  auto& problems = dump_.problems_;
  if (problems.size() > limits::kProblemsPerFile) return;
  if (problems.size() == limits::kProblemsPerFile) {
    message =
        fmt::format("more problems follow; the list is cut at {} for one file", limits::kProblemsPerFile);
  }
  problems.push_back({line, column, std::move(message)});
}

void DumpBuilder::groupReferencesByOwner() {
  auto& references = dump_.references_;
  std::vector<uint32_t> starts(dump_.nodes_.size() + 1);
  for (const NodeId owner : owners_) ++starts[owner + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (NodeId id = 0; id < nodeCount(); ++id) node(id).firstReference = starts[id];

  std::vector<Reference> grouped(references.size());
  for (size_t id = 0; id < references.size(); ++id) grouped[starts[owners_[id]]++] = references[id];
  references = std::move(grouped);
}

void DumpBuilder::orderReferencesByPosition() {
  const auto& references = dump_.references_;
  if (std::is_sorted(references.begin(), references.end(), standsBefore)) return;
  auto& order = dump_.byPosition_;
  order.resize(references.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](ReferenceId a, ReferenceId b) { return standsBefore(references[a], references[b]); });
}

Dump DumpBuilder::freeze(uint32_t lineCount) && {
  groupReferencesByOwner();
  orderReferencesByPosition();
  dump_.lineCount_ = lineCount;
  for (const Node& node : dump_.nodes_) dump_.operationCount_ += node.isOperation() ? 1 : 0;
  dump_.nodes_.shrink_to_fit();
  dump_.graphs_.shrink_to_fit();
  dump_.atoms_.shrink();
  return std::move(dump_);
}

}  // namespace irnav
