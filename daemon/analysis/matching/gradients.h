// Links forward nodes with their gradient nodes. The copies of a shared function have one id, so there the
// operands have to say which gradient belongs to which copy.
#pragma once

#include <vector>

#include "model/traits.h"
#include "support/task.h"

namespace irnav {

struct GradientLink {
  NodeId node = kNone;
  bool sure = true;
};

// Both give their nodes in printed order.
std::vector<GradientLink> gradientNodesOf(const Program& program, NodeId node, const Task& task);
std::vector<GradientLink> forwardNodesOf(const Program& program, NodeId node, const Task& task);

}  // namespace irnav
