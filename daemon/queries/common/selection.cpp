#include "queries/common/selection.h"

#include <fmt/format.h>

#include "analysis/viewing/positions.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {

OpenStage oneStage(Request& request, const Place& at) {
  if (!isFolder(at.path)) return request.open(at);
  const auto folder = request.folder(at.path);
  StageId chosen = 0;
  for (const Track& track : folder->tracks) {
    if (track.kind != Track::Kind::Main || track.stages.empty()) continue;
    if (track.rank == folder->trackOf(0).rank && !folder->stages[track.stages.back()].stale) {
      chosen = track.stages.back();
    }
  }
  const Stage& stage = folder->stages[chosen];
  request.warnings.push_back(
      fmt::format("this is {}; name a file for another stage", relativePath(stage.path, at.path)));
  return request.open(stage);
}

StageSet manyStages(Request& request, const Place& at, bool allStages) {
  const bool everything = allStages || isFolder(at.path);
  if (!everything && (at.line > 0 || request.workspace.stageLines(at.path, request.task).size() < 2))
    return {};
  StageSet set{request.folder(at.path), {}};
  for (StageId id = 0; id < set.folder->stages.size(); ++id) {
    const Stage& stage = set.folder->stages[id];
    if (stage.path == at.path || (everything && stage.viewOf == kNone)) set.stages.push_back(id);
  }
  return set;
}

GraphId graphAskedFor(Request& request, const Place& at, const OpenStage& stage) {
  const Dump& dump = stage.dump();
  if (at.line == 0 || isFolder(at.path)) return mainGraphOf(dump);
  const Cursor cursor = request.cursor(at);
  if (cursor.nodes.size() == 1 && dump.role(cursor.nodes[0]) == Role::Graph)
    return dump.node(cursor.nodes[0]).graph;
  return cursor.statement != kNone ? dump.node(cursor.statement).graph : graphAround(dump, cursor.line);
}

std::vector<NodeId> nodesToFollow(const Cursor& cursor) {
  if (!cursor.nodes.empty()) return cursor.nodes;
  if (cursor.statement != kNone) return {cursor.statement};
  const Dump& dump = cursor.stage.dump();
  if (cursor.line > dump.lineCount() || dump.nodeCount() == 0) return {};
  const NodeId below = dump.firstNodeNot([&](const Node& node) { return node.line < cursor.line; });
  const NodeId header = headerOf(dump, dump.node(std::min(below, dump.nodeCount() - 1)).graph);
  return header == kNone ? std::vector<NodeId>() : std::vector{header};
}

void forEachExcerpt(Request& request, const ExcerptArguments& arguments,
                    const std::function<void(const Excerpt&)>& visit) {
  const uint32_t first = std::max(arguments.first, 1U);
  const uint32_t last = std::max(arguments.last.value_or(kNone), 1U);
  if (first > last) throw BadRequest(fmt::format("first ({}) is after last ({})", first, last));

  const auto visitStageAt = [&](uint32_t line) {
    const OpenStage stage = request.open(Place{arguments.at.path, line});
    const Excerpt excerpt = {stage, std::max(stage.stageLine(first), 1U),
                             std::min(stage.stageLine(last), stage.dump().lineCount())};
    if (excerpt.first <= excerpt.last) visit(excerpt);
  };
  if (arguments.at.line > 0) return visitStageAt(arguments.at.line);
  const std::vector<uint32_t> starts = request.workspace.stageLines(arguments.at.path, request.task);
  for (size_t i = 0; i < starts.size() && starts[i] <= last; ++i) {
    if (i + 1 == starts.size() || starts[i + 1] > first) visitStageAt(starts[i]);
  }
}

std::shared_ptr<const CallGraph> callGraphOf(const Request& request, const OpenStage& stage) {
  return request.workspace.remember<CallGraph>(mix(hashOf("call graph"), stage.contentId()), request.task,
                                               [&] { return CallGraph(stage.program(), request.task); });
}

}  // namespace irnav
