// Works out where the nodes of a stage came from, out of the other stages of its compilation. A stage of the
// main track is traced from the first that keeps its calls. A kernel graph takes over what is known of the
// stage before it. The results are kept, so only the first question about a stage waits.
#pragma once

#include <memory>

#include "analysis/provenance/provenance.h"
#include "workspace/workspace.h"

namespace irnav {

std::shared_ptr<const Provenance> provenanceOf(Workspace& workspace, const OpenStage& stage,
                                               const Task& task);

// The stages that provenanceOf() reads for this one, in order and ending with it. None if it stands alone.
std::vector<StageId> stagesTracedFrom(const Folder& folder, StageId id, const Reader& reader);

// Whether provenanceOf() would answer without reading another stage.
bool isProvenanceAtHand(Workspace& workspace, const OpenStage& stage, const Task& task);

}  // namespace irnav
