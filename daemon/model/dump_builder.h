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
  AtomId addName(std::string_view text) { return dump_.atoms_.addId(text); }  // for one that seldom repeats
  std::string_view text(AtomId id) const { return dump_.atoms_.at(id).text(); }

  // Spares the copies that growing would make. A generous guess does no harm.
  void reserve(size_t nodes, size_t references);

  NodeId addNode(const Node& node) { return dump_.nodes_.add(node); }
  [[gnu::always_inline]] Node node(NodeId id) const { return dump_.nodes_[id]; }
  void setNode(NodeId id, const Node& node) { dump_.nodes_.set(id, node); }
  uint32_t nodeCount() const { return dump_.nodeCount(); }

  // Reprints must be added in text order.
  void addReprint(NodeId reprint, NodeId original) { dump_.reprints_.emplace_back(reprint, original); }
  void addFusedOperator(AtomId kernel, AtomId part) { dump_.fusedOperators_.emplace_back(kernel, part); }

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
  ReferenceId addReference(NodeId owner, Span where, Use use, size_t slot = 0, NodeId target = kNone) {
    if (owner + 1 < started_) late_.push_back({dump_.references_.size(), owner});
    startReferencesOf(owner + 1);
    const NameSpan span = {where.line, static_cast<uint32_t>(where.column),
                           static_cast<uint32_t>(where.length)};
    return dump_.references_.add(span, use, slot, target);
  }

  const Reference& reference(ReferenceId id) const { return dump_.references()[id]; }
  NodeId owner(ReferenceId id) const;
  void link(ReferenceId id, NodeId target) { dump_.references_.all()[id].link = target; }
  void link(ReferenceId id, std::span<const NodeId> targets);
  // Shares the other's list of candidates instead of copying it.
  void linkLike(ReferenceId id, ReferenceId other) { link(id, reference(other).link); }

  // Past limits::kProblemsPerFile, one last entry says that more follow.
  void addProblem(uint32_t line, uint32_t column, std::string message, bool losesNothing = false);
  Failure& failure() { return dump_.failure_ ? *dump_.failure_ : dump_.failure_.emplace(); }

  Dump freeze(uint32_t lineCount) &&;

 private:
  // A reference that came after those of a later node.
  struct Late {
    ReferenceId id = 0;
    NodeId owner = kNone;
  };

  void startReferencesOf(uint32_t nodeCount) {
    for (; started_ < nodeCount; ++started_) dump_.nodes_.firstReference(started_) = dump_.references_.size();
  }

  void moveLateToOwners();
  void noteReachOfBlocks();

  Dump dump_;
  uint32_t started_ = 0;  // how many nodes know their first reference
  std::vector<Late> late_;
};

}  // namespace irnav
