#include "queries/symptoms/shares.h"

#include "queries/common/nodes.h"
#include "readers/runs/somas_plan.h"

namespace irnav {
namespace {

void addToShare(CostShare& share, const RanKernel& kernel, double amount) {
  share.amount += amount;
  share.forward += kernel.phase == Phase::Forward ? amount : 0;
  share.backward += isBackwardPass(kernel.phase) ? amount : 0;
  if (share.count++ > 0 && amount <= share.largestAmount) return;
  share.largest = static_cast<const Place&>(kernel);
  share.largestAmount = amount;
}

std::string parentCell(const std::string& cell) {
  const size_t dot = cell.rfind('.');
  return cell.substr(0, dot == std::string::npos ? 0 : dot);
}

using CellChildren = std::map<std::optional<std::string>, std::vector<CostShare>>;

void appendCells(CellChildren& children, const std::optional<std::string>& parent, size_t depth,
                 std::vector<CostShare>& tree) {
  std::vector<CostShare> cells = std::move(children[parent]);
  std::ranges::stable_sort(cells, std::greater(), &CostShare::amount);
  for (const CostShare& cell : cells) {
    // A list of Cells, or a wrapper, that has only one child says nothing that the child does not.
    const bool repeatsChild = cell.cell && !cell.cell->empty() && children[cell.cell].size() == 1 &&
                              children[cell.cell][0].count == cell.count;
    if (!repeatsChild) tree.emplace_back(cell).depth = depth;
    if (cell.cell && depth < limits::kNestingDepth)
      appendCells(children, cell.cell, depth + (repeatsChild ? 0 : 1), tree);
  }
}

}  // namespace

RanKernel ranKernel(const OpenStage& stage, NodeId node, Phase phase) {
  RanKernel kernel = {fullNode(stage, node), phase};
  if (const FullName name = stage.traits().nodes[node].fullName; !name.empty()) kernel.scope = name.text();
  kernel.backward = phase == Phase::Backward;
  return kernel;
}

std::vector<Phase> phasesOf(const OpenStage& stage) {
  return phasesOf(stage.program(), stage.provenance(), runs::isRecomputedCopy);
}

void CostShares::add(const RanKernel& kernel, double amount, const OpenStage* stage, NodeId node) {
  const auto& source = kernel.source;
  CostShare& line = lines_[source ? std::pair(source->path, source->line) : std::pair(std::string(), 0U)];
  if (const auto frame = line.source || stage == nullptr ? std::nullopt : stage->provenance().source(node)) {
    if (!stage_ || !files_ || stage_->contentId() != stage->contentId())
      files_.emplace(map_, stage_.emplace(*stage));
    line.source = files_->resolve(*frame);
  }
  if (line.source && source) line.source->shared = line.source->shared || source->shared;
  addToShare(line, kernel, amount);
  std::optional<std::string> cell = kernel.cell;
  for (size_t depth = 0; depth < limits::kNestingDepth; ++depth, cell = parentCell(*cell)) {
    addToShare(cells_.try_emplace(cell, CostShare{.cell = cell}).first->second, kernel, amount);
    if (!cell || cell->empty()) break;
  }
}

std::vector<CostShare> CostShares::byLine() const {
  std::vector<CostShare> lines;
  lines.reserve(lines_.size());
  for (const auto& [place, share] : lines_) lines.push_back(share);
  std::ranges::stable_sort(lines, std::greater(), &CostShare::amount);
  return lines;
}

std::vector<CostShare> CostShares::byCell() const {
  CellChildren children;
  for (const auto& [cell, share] : cells_)
    children[cell && !cell->empty() ? std::optional(parentCell(*cell)) : std::nullopt].push_back(share);
  std::vector<CostShare> tree;
  appendCells(children, std::nullopt, 1, tree);
  return tree;
}

}  // namespace irnav
