#include "queries/outline.h"

#include "analysis/viewing/positions.h"
#include "queries/common/nodes.h"

namespace irnav {
namespace {

void addSymbols(const Excerpt& excerpt, bool onlyGraphs, Listing<Symbol>& symbols) {
  const OpenStage& stage = excerpt.stage;
  const Dump& dump = stage.dump();
  const std::vector<uint32_t> depths = nestingDepths(dump);
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    if (dump.role(id) == Role::Declaration || (onlyGraphs && dump.role(id) != Role::Graph)) continue;
    const uint32_t first = dump.node(id).firstLine();
    const uint32_t last = lastLineOf(dump, id);
    if (!excerpt.overlaps(first, last) || !symbols.admits(limits::kResultItems)) continue;
    symbols.push_back({bareNode(stage, id), stage.fileLine(first), stage.fileLine(last), depths[id]});
    if (dump.role(id) == Role::Argument) symbols.back().kind = NodeKind::Parameter;
  }
}

// A fold is a graph, a statement of several lines, or the text between two. Folds nest or are disjoint.
void addFolds(const Excerpt& excerpt, Listing<Fold>& folds) {
  const Dump& dump = excerpt.stage.dump();
  uint32_t lastStart = 0;
  const auto add = [&](uint32_t first, uint32_t last, Fold::Kind kind) {
    if (last <= first || first == lastStart || !excerpt.overlaps(first, last)) return;
    lastStart = first;
    folds.push_back({excerpt.stage.fileLine(first), excerpt.stage.fileLine(last), kind});
  };
  uint32_t covered = 0;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    add(covered + 1, std::max(node.firstLine(), 1U) - 1, Fold::Kind::Between);
    add(node.line, lastLineOf(dump, id), node.role == Role::Graph ? Fold::Kind::Graph : Fold::Kind::Node);
    covered = std::max(covered, lastLineOf(dump, id));
  }
  add(covered + 1, dump.lineCount(), Fold::Kind::Between);
}

}  // namespace

Outline query::outline(Request& request, const OutlineArguments& arguments) {
  request.ignoreGaps();
  Outline all;
  forEachExcerpt(request, arguments, [&](const Excerpt& excerpt) {
    addSymbols(excerpt, arguments.graphs, all.symbols);
    addFolds(excerpt, all.folds);
  });
  return {request.capped(std::move(all.symbols)), request.capped(std::move(all.folds))};
}

}  // namespace irnav
