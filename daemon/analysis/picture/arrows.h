// The arrows of a picture, once each node has its box.
#pragma once

#include <vector>

#include "analysis/picture/drawing.h"

namespace irnav {

// `boxOf` is by NodeId, with kNone for what is not drawn. Arrows run through plumbing, and those between the
// same two boxes become one.
void addArrows(const Drawing& drawing, const std::vector<uint32_t>& boxOf, Picture& picture);

}  // namespace irnav
