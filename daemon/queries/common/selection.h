// Turns the place that a request names into the stages, graph, nodes or lines that it means.
#pragma once

#include "analysis/flow/call_graph.h"
#include "queries/common/request.h"

namespace irnav {

// The stage at that place. For a folder it is the last of the main track, and a warning says which.
OpenStage oneStage(Request& request, const Place& at);

// A folder means all its stages, and so does a file of several stages that is named without a line. For any
// other place `folder` is null, unless `allStages` asks for the folder around it.
struct StageSet {
  std::shared_ptr<const Folder> folder;
  std::vector<StageId> stages;
};
StageSet manyStages(Request& request, const Place& at, bool allStages = false);

// The graph whose name is at the position, else the one around it. Without a line it is the stage's main
// graph. It may be kNone.
GraphId graphAskedFor(Request& request, const Place& at, const OpenStage& stage);

// The nodes that a position stands for when it is followed. Between statements, that is the graph.
std::vector<NodeId> nodesToFollow(const Cursor& cursor);

// A range of lines of a file. In a log it can span several stages.
struct ExcerptArguments {
  Place at;
  uint32_t first = 0;
  std::optional<uint32_t> last = {};
};

// The part of such a range that lies in one stage, in that stage's own line numbers.
struct Excerpt {
  const OpenStage& stage;
  uint32_t first = 1;
  uint32_t last = 0;

  bool overlaps(uint32_t from, uint32_t to) const { return from <= last && to >= first; }
};
void forEachExcerpt(Request& request, const ExcerptArguments& arguments,
                    const std::function<void(const Excerpt&)>& visit);

std::shared_ptr<const CallGraph> callGraphOf(const Request& request, const OpenStage& stage);

}  // namespace irnav
