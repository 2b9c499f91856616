#include "model/dump_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

// A large table has pages of its own, and those that were never written cost nothing. Copying it would.
template <typename Item>
void trim(std::vector<Item>& table) {
  if (table.size() * sizeof(Item) < limits::kMiB) table.shrink_to_fit();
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
  // In place: copying a temporary that was just written in pieces stalls the processor.
  Reference& added = dump_.references_.emplace_back();
  added.line = where.line;
  added.column = clampTo<24>(where.column);
  added.use = use;
  added.slot = clampTo<20>(slot);
  added.length = clampTo<12>(where.length);
  added.link = target;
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

void DumpBuilder::addProblem(uint32_t line, uint32_t column, std::string message, bool losesNothing) {
  auto& problems = dump_.problems_;
  if (problems.size() > limits::kProblemsPerFile) return;
  if (problems.size() == limits::kProblemsPerFile) {
    message =
        fmt::format("more problems follow; the list is cut at {} for one file", limits::kProblemsPerFile);
  }
  problems.push_back({line, column, std::move(message), losesNothing});
}

// Only those that were added late are set aside, since a copy of all would be the peak of the whole process.
void DumpBuilder::groupReferencesByOwner() {
  auto& references = dump_.references_;
  for (Node& each : dump_.nodes_) each.firstReference = 0;
  std::vector<std::pair<NodeId, Reference>> late;
  size_t kept = 0;
  for (size_t id = 0; id < references.size(); ++id) {
    ++node(owners_[id]).firstReference;
    if (kept > 0 && owners_[id] < owners_[kept - 1]) {
      late.emplace_back(owners_[id], references[id]);
    } else {
      owners_[kept] = owners_[id];
      references[kept++] = references[id];
    }
  }
  ReferenceId start = 0;
  for (Node& each : dump_.nodes_) start += std::exchange(each.firstReference, start);

  std::stable_sort(late.begin(), late.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (size_t end = references.size(); !late.empty(); late.pop_back()) {
    while (kept > 0 && owners_[kept - 1] > late.back().first) references[--end] = references[--kept];
    references[--end] = late.back().second;
  }
}

void DumpBuilder::orderReferencesByPosition() {
  const auto& references = dump_.references_;
  if (std::is_sorted(references.begin(), references.end(), standsBefore)) return;
  auto& order = dump_.byPosition_;
  order = std::move(owners_);  // for its memory
  order.clear();
  for (ReferenceId id = 0; id < references.size(); ++id) {
    if (references[id].length > 0) order.push_back(id);
  }
  const auto before = [&](ReferenceId a, ReferenceId b) {
    return standsBefore(references[a], references[b]);
  };
  if (!std::is_sorted(order.begin(), order.end(), before))
    std::stable_sort(order.begin(), order.end(), before);
}

void DumpBuilder::reserve(size_t nodes, size_t references) {
  dump_.nodes_.reserve(nodes);
  dump_.references_.reserve(references);
  owners_.reserve(references);
}

Dump DumpBuilder::freeze(uint32_t lineCount) && {
  groupReferencesByOwner();
  orderReferencesByPosition();
  dump_.lineCount_ = lineCount;
  for (const Node& node : dump_.nodes_) dump_.operationCount_ += node.isOperation() ? 1 : 0;
  trim(dump_.nodes_);
  trim(dump_.references_);
  trim(dump_.byPosition_);
  dump_.graphs_.shrink_to_fit();
  dump_.atoms_.shrink();
  return std::move(dump_);
}

}  // namespace irnav
