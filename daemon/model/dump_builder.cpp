#include "model/dump_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/limits.h"

namespace irnav {

GraphId DumpBuilder::addGraph(const Graph& graph) {
  dump_.graphs_.push_back(graph);
  return graphCount() - 1;
}

NodeId DumpBuilder::owner(ReferenceId id) const {
  const auto late = std::ranges::lower_bound(late_, id, {}, &Late::id);
  if (late != late_.end() && late->id == id) return late->owner;
  // Readers mostly ask about the node that they are at.
  return id >= dump_.nodes_.firstReference(started_ - 1) ? started_ - 1 : dump_.nodes_.ownerOf(id, started_);
}

void DumpBuilder::link(ReferenceId id, std::span<const NodeId> targets) {
  if (targets.size() <= 1) return link(id, targets.empty() ? kNone : targets[0]);
  auto& candidates = dump_.candidates_;
  link(id, Dump::kSeveral | static_cast<uint32_t>(candidates.size()));
  candidates.push_back(static_cast<uint32_t>(targets.size()));
  candidates.insert(candidates.end(), targets.begin(), targets.end());
}

void DumpBuilder::addProblem(uint32_t line, uint32_t column, std::string message, bool losesNothing) {
  auto& problems = dump_.problems_;
  if (problems.size() > limits::kProblemsPerFile) return;
  if (problems.size() == limits::kProblemsPerFile) {
    message =
        fmt::format("more problems follow; the list is cut at {} for one file", limits::kProblemsPerFile);
  }
  problems.push_back({line, column, std::move(message), losesNothing});
}

// In place, since a copy of the table would be the peak of the whole process.
void DumpBuilder::moveLateToOwners() {
  const std::span<Reference> references = dump_.references_.all();
  NodeTable& nodes = dump_.nodes_;
  std::vector<std::pair<NodeId, Reference>> moved;
  moved.reserve(late_.size());
  auto kept = references.begin() + late_.front().id;
  for (size_t at = 0; at < late_.size(); ++at) {
    moved.emplace_back(late_[at].owner, references[late_[at].id]);
    const auto next = at + 1 < late_.size() ? references.begin() + late_[at + 1].id : references.end();
    kept = std::copy(references.begin() + late_[at].id + 1, next, kept);
  }
  std::ranges::stable_sort(moved, {}, &std::pair<NodeId, Reference>::first);

  // From the back, each node's references move up by the number of late ones that the nodes before it own.
  auto end = references.end();
  size_t lateBefore = late_.size();
  for (NodeId id = nodeCount(); id-- > 0;) {
    for (; !moved.empty() && moved.back().first == id; moved.pop_back()) *--end = moved.back().second;
    while (lateBefore > 0 && late_[lateBefore - 1].id >= nodes.firstReference(id)) --lateBefore;
    const auto first = references.begin() + static_cast<ptrdiff_t>(nodes.firstReference(id) - lateBefore);
    while (kept != first) *--end = *--kept;
    nodes.firstReference(id) = static_cast<ReferenceId>(end - references.begin());
  }
}

void DumpBuilder::noteReachOfBlocks() {
  const auto references = dump_.references();
  dump_.reachOfBlocks_.assign((references.size() + Dump::kReferencesInBlock - 1) / Dump::kReferencesInBlock,
                              {kNone, 0});
  for (size_t id = 0; id < references.size(); ++id) {
    const uint32_t link = references[id].link;
    if (link == kNone) continue;
    auto& [first, last] = dump_.reachOfBlocks_[id / Dump::kReferencesInBlock];
    first = std::min(first, (link & Dump::kSeveral) == 0 ? link : 0);  // a list may reach anywhere
    last = std::max(last, link);
  }
}

void DumpBuilder::reserve(size_t nodes, size_t references) {
  dump_.nodes_.reserve(nodes);
  dump_.references_.reserve(references);
}

Dump DumpBuilder::freeze(uint32_t lineCount) && {
  std::ranges::sort(dump_.fusedOperators_);
  startReferencesOf(nodeCount());
  if (!late_.empty()) moveLateToOwners();
  dump_.references_.indexPositions();
  noteReachOfBlocks();
  dump_.lineCount_ = lineCount;
  for (NodeId id = 0; id < nodeCount(); ++id) dump_.operationCount_ += isOperation(dump_.role(id)) ? 1 : 0;
  dump_.nodes_.shrink();
  dump_.graphs_.shrink_to_fit();
  dump_.atoms_.shrink();
  return std::move(dump_);
}

}  // namespace irnav
