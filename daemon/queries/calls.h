// The callers and callees of a graph.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct CallsArguments {
  Place at;
  uint32_t depth = 0;
};

struct GraphInfo : NodeInfo {
  std::string role = {};
};

struct CallEntry : GraphInfo {
  Location site = {};
  bool called = true;
  bool more = false;
  // These are set for a callee.
  std::optional<uint32_t> depth = {};
  std::optional<bool> again = {};
};

struct Calls {
  GraphInfo graph;
  Listing<CallEntry> callers;
  Listing<CallEntry> callees;
  Listing<CallEntry> tree;
};

namespace query {
std::optional<Calls> calls(Request& request, const CallsArguments& arguments);
}

}  // namespace irnav
