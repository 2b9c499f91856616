// Which graphs each call reaches, and which argument lands in which parameter. Functions are values here:
// they travel through Partial, Switch, tuples, parameters and results before something calls them.
#pragma once

#include <span>
#include <vector>

#include "model/traits.h"
#include "support/task.h"

namespace irnav {

class CallGraph {
 public:
  struct Edge {
    NodeId call = kNone;
    GraphId graph = kNone;
    auto operator<=>(const Edge&) const = default;
  };
  struct Binding {
    NodeId site = kNone;  // a call, a Partial, the Lookup of a method, or a tuple that a call unpacks
    uint32_t slot = 0;
    NodeId parameter = kNone;
    auto operator<=>(const Binding&) const = default;
  };

  CallGraph(const Program& program, const Task& task);

  // All in text order.
  std::span<const Edge> calleesOf(NodeId call) const;
  std::span<const Edge> callersOf(GraphId graph) const;
  std::span<const Binding> bindingsFrom(NodeId site, uint32_t slot) const;
  std::span<const Binding> bindingsTo(NodeId parameter) const;
  std::span<const Binding> bindingsTo(NodeId parameter, NodeId site) const;

  size_t memoryBytes() const;

 private:
  std::vector<Edge> byCall_;
  std::vector<Edge> byGraph_;
  std::vector<Binding> bySite_;
  std::vector<Binding> byParameter_;
};

}  // namespace irnav
