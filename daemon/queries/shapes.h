// The shape and type of each tensor that a stage computes, worked out from its parameters.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct ShapesArguments {
  Place at;
  uint32_t limit = 0;
};

struct ShapedNode : NodeInfo {
  bool stated = false;  // No rule speaks for it: this is the dump's word, for operands that are as it states.
};

struct Shapes : Listing<ShapedNode> {
  bool perRank = false;  // The stage is cut for one rank, but still states whole shapes.
  size_t corrected = 0;
  size_t unknown = 0;
};

namespace query {
Shapes shapes(Request& request, const ShapesArguments& arguments);
}

}  // namespace irnav
