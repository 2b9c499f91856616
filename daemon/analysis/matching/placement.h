#pragma once

#include "analysis/matching/hand_over.h"

namespace irnav {

// Starts each node of each segment with all the nodes of the whole that look like it, and narrows them down.
std::vector<Share> placeSegments(const Program& whole, std::span<const Program> segments, const Task& task);

}  // namespace irnav
