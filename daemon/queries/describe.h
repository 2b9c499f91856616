// Everything about one node.
#pragma once

#include "queries/common/nodes.h"
#include "queries/common/request.h"
#include "queries/symptoms/kernel_facts.h"

namespace irnav {

struct DescribeArguments {
  Place at;
  bool brief = false;
  std::vector<std::string> map = {};
};

// What one call passes to a parameter.
struct PassedArgument : Operand {
  Location via = {};
};

struct Description : NodeInfo, CommunicationDetails {
  Details statement = {};
  Listing<Operand> operands = {};
  Listing<FrameInfo> frames = {};
  Listing<FrameInfo> sources = {};  // These two are set if it has several.
  std::vector<std::string> cells = {};
  std::optional<NodeInfo> serves = {};
  Listing<GradientNode> forward = {};
  Listing<GradientNode> gradients = {};
  Listing<NodeInfo> candidates = {};
  size_t uses = 0;
  KernelFacts run = {};

  // This is set for a parameter.
  Listing<PassedArgument> arguments = {};

  // These are set for a graph.
  Listing<NodeInfo> parameters = {};
  std::optional<size_t> nodes = {};
  std::optional<NodeInfo> returns = {};
};

namespace query {
std::optional<Description> describe(Request& request, const DescribeArguments& arguments);
}

}  // namespace irnav
