// The skeleton of one stage: what is defined, and what refers to it. It is kept for every file, so it is
// flat, small, and holds offsets instead of text. It knows no path: equal stages share one Dump.
//
// Lines count from 1 at the start of the stage, columns in bytes from 1, offsets from the start of the stage.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/frame.h"
#include "model/node_table.h"
#include "model/reference_table.h"
#include "support/atom.h"

namespace irnav {

enum class GraphKind : uint8_t { Plain, LoopHead, LoopBody, Then, Else, After, Forward, Backward };

struct Graph {
  NodeId header = kNone;   // its Role::Graph node; kNone in an excerpt that starts mid-graph
  NodeId result = kNone;   // its Role::Return node, if printed
  GraphId parent = kNone;  // the graph it captures from or is nested in
  uint32_t lastLine = 0;   // of the closing brace
  GraphKind kind = GraphKind::Plain;
};

// A line that the reader did not understand or had to skip.
struct Problem {
  uint32_t line = 0;
  uint32_t column = 1;
  std::string message;
  bool losesNothing = false;  // it stands outside every graph, as a log line does
};

// What a dump written by a failed compilation says about the failure.
struct Failure {
  enum class Kind : uint8_t {
    Evaluation,
    Cycle,  // A pass closed a cycle. Each step of `stack` uses the next, and the last one uses the first.
  };
  struct Step {
    NodeId node = kNone;
    uint32_t depth = 0;
  };
  Kind kind = Kind::Evaluation;
  std::string message;           // empty in old releases
  std::string compilerStack;     // where in the compiler it was raised
  std::vector<Frame> traceback;  // innermost first
  std::vector<Step> stack;       // outermost first; the last is the node that failed
};

using Reprints = std::vector<std::pair<NodeId, NodeId>>;  // sorted
NodeId originalOf(const Reprints& reprints, NodeId id);   // `id` itself, unless it is a reprint

class Dump {
 public:
  Dump();
  Dump(Dump&& other) noexcept;
  Dump& operator=(Dump&& other) noexcept;
  ~Dump();

  [[gnu::always_inline]] Node node(NodeId id) const { return nodes_[id]; }
  uint32_t nodeCount() const { return nodes_.size(); }
  uint32_t operationCount() const { return operationCount_ - static_cast<uint32_t>(reprints_.size()); }
  Atom name(NodeId id) const { return atoms_.at(nodes_[id].name); }
  Atom op(NodeId id) const { return atoms_.at(nodes_[id].op); }
  Role role(NodeId id) const { return nodes_.role(id); }
  // The operators that were fused into this node, if the dump prints no body for it.
  std::vector<Atom> fusedOperators(NodeId id) const;
  // A dump may print a node again inside a graph that uses it. These are such reprints, each with its
  // original.
  const Reprints& reprints() const { return reprints_; }
  NodeId originalOf(NodeId id) const { return reprints_.empty() ? id : irnav::originalOf(reprints_, id); }

  std::span<const Graph> graphs() const { return graphs_; }
  const Graph& graph(GraphId id) const { return graphs_[id]; }
  GraphId entry() const { return entry_; }  // kNone when it is not printed
  std::span<const NodeId> parameters(GraphId id) const;
  std::span<const NodeId> body(GraphId id) const;  // all but its header and parameters, in text order

  std::span<const Reference> references() const { return references_.all(); }
  std::span<const Reference> references(NodeId id) const {
    const size_t end = id + 1 < nodes_.size() ? nodes_.firstReference(id + 1) : references_.size();
    return references().subspan(nodes_.firstReference(id), end - nodes_.firstReference(id));
  }
  NodeId owner(const Reference& reference) const;  // the node whose statement holds it
  NameSpan spanOf(const Reference& reference) const { return references_.spanOf(reference); }

  // None when the dump lacks the definition; several when the dump does not say which.
  std::span<const NodeId> targets(const Reference& reference) const;
  // kNone unless there is exactly one.
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): how links are stored is private
  NodeId target(const Reference& reference) const {
    return (reference.link & kSeveral) == 0 ? reference.link : kNone;
  }
  NodeId operand(NodeId id, uint32_t slot) const;      // kNone for a constant, or without exactly one target
  NodeId callee(NodeId id) const;                      // a Role::Graph node for a direct call
  std::span<const ReferenceId> uses(NodeId id) const;  // indices into references(), ambiguous ones included
  // The same in order, for one question: it spares building the table that uses() keeps.
  std::vector<ReferenceId> findUses(std::span<const NodeId> nodes) const;

  // The first node that `isBefore` does not hold for, or nodeCount(). It must hold for a leading run only.
  template <typename Predicate>
  NodeId firstNodeNot(const Predicate& isBefore) const {
    NodeId first = 0;
    for (NodeId last = nodeCount(); first < last;) {
      const NodeId middle = first + (last - first) / 2;
      if (isBefore(node(middle))) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first;
  }
  NodeId firstNodeFrom(uint32_t line) const;            // the first on or below it, or nodeCount()
  NodeId nodeAtLine(uint32_t line) const;               // the first, where a line holds several
  NodeId nameAt(uint32_t line, uint32_t column) const;  // the node whose defining name covers the position
  const Reference* referenceAt(uint32_t line, uint32_t column) const { return references_.at(line, column); }

  uint32_t lineCount() const { return lineCount_; }
  const std::vector<Problem>& problems() const { return problems_; }
  const std::optional<Failure>& failure() const { return failure_; }
  size_t memoryBytes() const;

 private:
  friend class DumpBuilder;
  struct Links;
  static constexpr uint32_t kSeveral = 1U << 31;  // a link with this bit is an index into candidates_
  std::span<const NodeId> members(size_t bucket) const;

  NodeTable nodes_;
  std::vector<Graph> graphs_;
  ReferenceTable references_;
  std::vector<NodeId> candidates_;  // runs of a count and that many nodes
  // For each block of references, the first and last of their targets. Most values are used close by.
  static constexpr size_t kReferencesInBlock = 64;
  std::vector<std::pair<NodeId, NodeId>> reachOfBlocks_;
  std::vector<std::pair<AtomId, AtomId>> fusedOperators_;  // each kernel with one of its parts, sorted
  Reprints reprints_;
  AtomPool atoms_;
  std::vector<Problem> problems_;
  std::optional<Failure> failure_;
  GraphId entry_ = kNone;
  uint32_t lineCount_ = 0;
  uint32_t operationCount_ = 0;
  std::unique_ptr<Links> links_;  // the reverse tables, built at first use
};

}  // namespace irnav
