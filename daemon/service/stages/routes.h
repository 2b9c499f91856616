// The ways from one stage to another: along a track, into a branch and out of it. Needs no content.
#pragma once

#include <vector>

#include "analysis/matching/matching.h"
#include "model/folder.h"

namespace irnav {

struct Exits {
  std::vector<StageId> branches;  // each for the nodes that it holds
  StageId onward = kNone;         // for all other nodes
};

// A view's only exit is the stage that it shows.
Exits exitsOf(const Folder& folder, StageId stage, Direction direction);

// Whether they are of one rank and compilation, and so of one run.
bool inOneCompilation(const Folder& folder, StageId a, StageId b);

Kinship kinshipOf(const Folder& folder, StageId a, StageId b);

struct Hop {
  StageId to = kNone;
  Direction direction = Direction::Forward;
};

// Back to the last stage that both come from, then forward. Empty when they are the same stage.
std::vector<Hop> routeBetween(const Folder& folder, StageId from, StageId to);

}  // namespace irnav
