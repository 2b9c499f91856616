// The ways from one stage to another: along a track, into a branch and out of it. They depend only on the
// order of the stages, so none has to be read.
#pragma once

#include <utility>
#include <vector>

#include "analysis/matching/matching.h"
#include "model/folder.h"

namespace irnav {

struct Exits {
  std::vector<StageId> branches;  // each for the nodes that it holds
  StageId onward = kNone;         // for all other nodes
};

// In a tree: the nearest stage on that side of `stage` that shows all that the track does, or kNone.
StageId nearestShowing(const Folder& folder, TrackId track, StageId stage, Direction direction);
// In a tree: whether `outer` shows all that `track` does.
bool encloses(const Folder& folder, TrackId outer, TrackId track);

// A view's only exit is the stage that it shows. In a tree, the way into a branch depends on the node's
// graph, so no branches are listed.
Exits exitsOf(const Folder& folder, StageId stage, Direction direction);

// The stage that this one is a later state of, or kNone. One of several kernel graphs has none, since it
// holds only a part of the graph before it.
StageId predecessorOf(const Folder& folder, StageId id);

// Whether they are of one rank and compilation, and so of one run.
bool inOneCompilation(const Folder& folder, StageId a, StageId b);

Kinship kinshipOf(const Folder& folder, StageId a, StageId b);

struct Hop {
  StageId to = kNone;
  Direction direction = Direction::Forward;
};

// Back to the last stage that both come from, then forward. Empty when they are the same stage.
std::vector<Hop> routeBetween(const Folder& folder, StageId from, StageId to);

// The stages of two runs that stand for the same pass. Side graphs, views and leftovers are in no list.
struct PairedStages {
  std::vector<std::pair<StageId, StageId>> pairs;
  std::vector<StageId> onlyFrom;
  std::vector<StageId> onlyTo;
};
PairedStages pairStages(const Folder& from, const Folder& to);

}  // namespace irnav
