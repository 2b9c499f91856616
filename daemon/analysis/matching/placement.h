// Decides for all segments together which nodes of the whole each one holds.
#pragma once

#include "analysis/matching/hand_over.h"

namespace irnav {

// The "origins" of a node in a segment are the nodes of the whole that it may be. They start as all the nodes
// that look like it, and are narrowed down.
std::vector<Share> placeSegments(const Program& whole, std::span<const Program> segments, const Task& task);

}  // namespace irnav
