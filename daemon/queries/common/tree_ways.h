// Where a node goes next in a run that is one tree: into the nearest stage that shows its graph.
#pragma once

#include "queries/common/open_run.h"

namespace irnav {

class TreeWays {
 public:
  explicit TreeWays(OpenRun& run) : run_(run), folder_(run.folder()) {}

  // The innermost track that shows this graph of the stage.
  TrackId trackShowing(StageId stage, GraphId graph);
  // The nearest stage that shows the node's graph, or kNone.
  StageId nearest(StageId stage, NodeId node, Direction direction);

  // A stage in which the node lives on although `lacking`, the nearest, has no trace of it. kNone if none
  // does.
  StageId wayAround(StageId stage, NodeId node, Hop lacking);

  StageId next(StageId stage, NodeId node, Direction direction);
  // The next stages of those nodes whose graph is shown by itself before all of this stage is shown again.
  std::vector<StageId> branchesOf(StageId stage, const std::vector<NodeId>& nodes, Direction direction);

 private:
  std::shared_ptr<const GraphPaths> pathsOf(StageId stage);
  bool leadsTo(StageId stage, NodeId node, Hop hop);
  StageId calleeHolding(StageId stage, NodeId node, StageId before);
  StageId outlinedInto(StageId stage, NodeId node, StageId lacking);

  OpenRun& run_;
  const Folder& folder_;
};

}  // namespace irnav
