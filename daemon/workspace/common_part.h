// Finds where the graphs of a stage stand in a run that is one tree, and so what two of its stages both show.
#pragma once

#include "analysis/matching/matching.h"
#include "workspace/workspace.h"

namespace irnav {

struct PlacedStage {
  StageId id = kNone;
  OpenStage stage;
};

std::shared_ptr<const GraphPaths> graphPathsOf(Workspace& workspace, const Folder& folder,
                                               const PlacedStage& placed, const Task& task);

// The graphs that a graph, or any inside it, calls or mentions.
std::vector<GraphId> graphsNamedBy(const Dump& dump, GraphId graph);

// Nothing is known unless both stages are of one tree.
CommonPart commonPartOf(Workspace& workspace, const Folder& folder, const PlacedStage& from,
                        const PlacedStage& to, const Task& task);

}  // namespace irnav
