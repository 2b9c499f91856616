// The mutable side of Dump. A reader adds nodes in text order, links references when it can, and freezes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/dump.h"

namespace irnav {

class DumpBuilder {
 public:
  AtomId intern(std::string_view text) { return dump_.atoms_.internId(text); }
  std::string_view text(AtomId id) const { return dump_.atoms_.at(id).text(); }

  // Spares the copies that growing would make. A generous guess does no harm.
  void reserve(size_t nodes, size_t references);

  NodeId addNode(const Node& node);
  Node& node(NodeId id) { return dump_.nodes_[id]; }
  uint32_t nodeCount() const { return dump_.nodeCount(); }

  GraphId addGraph(const Graph& graph = {});
  Graph& graph(GraphId id) { return dump_.graphs_[id]; }
  uint32_t graphCount() const { return static_cast<uint32_t>(dump_.graphs_.size()); }
  void setEntry(GraphId id) { dump_.entry_ = id; }

  struct Span {
    uint32_t line = 0;
    size_t column = 0;
    size_t length = 0;
  };

  // `owner` may be an earlier node than the last. The id is valid until freeze().
  ReferenceId addReference(NodeId owner, Span where, Use use, size_t slot = 0, NodeId target = kNone);
  const Reference& reference(ReferenceId id) const { return dump_.references_[id]; }
  NodeId owner(ReferenceId id) const { return owners_[id]; }
  void link(ReferenceId id, NodeId target) { dump_.references_[id].link = target; }
  void link(ReferenceId id, std::span<const NodeId> targets);
  // Shares the other's list of candidates instead of copying it.
  void linkLike(ReferenceId id, ReferenceId other) { link(id, dump_.references_[other].link); }

  // Past limits::kProblemsPerFile, one last entry says that more follow.
  void addProblem(uint32_t line, uint32_t column, std::string message, bool losesNothing = false);
  Failure& failure() { return dump_.failure_ ? *dump_.failure_ : dump_.failure_.emplace(); }

  Dump freeze(uint32_t lineCount) &&;

 private:
  void groupReferencesByOwner();
  void orderReferencesByPosition();

  Dump dump_;
  std::vector<NodeId> owners_;
};

}  // namespace irnav
