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
#include <vector>

#include "model/frame.h"
#include "support/atom.h"

namespace irnav {

using NodeId = uint32_t;
using GraphId = uint32_t;
using ReferenceId = uint32_t;
constexpr uint32_t kNone = UINT32_MAX;

// What a node does, as far as analysis needs to know. Readers assign it.
enum class Role : uint8_t {
  Graph,        // a graph's own name: the target of calls
  Parameter,    // of its graph
  Compute,      // any other operation
  Conversion,   // changes only the element type or layout: Cast, TransData
  Collective,   // talks to other ranks
  Call,         // has a Callee reference; operands bind to the callee's parameters in order
  Partial,      // operand 0 is a function, the others bind its leading parameters
  Switch,       // operand 0 picks one of the others
  Return,       // operand 0 is the graph's result
  MakeTuple,    // of its operands
  TupleItem,    // of operand 0; NodeTraits::item says which
  PassThrough,  // plumbing whose value is operand 0: Load, Depend
  Effect,       // plumbing that only orders side effects: UpdateState(state, effect)
  Lookup,       // finds something by the name in NodeTraits::label: resolve, getattr
  Result,       // one more name for what its operand 0 computes
  Argument,     // of a block or region inside its graph; Use::Flow says what arrives
  Declaration,  // has a name but no value: a block label, an alias
};

// Everything that has a definition is a node, graphs and parameters included. Nodes are in text order.
struct Node {
  uint32_t begin = 0;  // the statement's bytes, with its type and comment lines
  uint32_t end = 0;
  uint32_t line = 0;  // where the name stands, or the operator when there is no name
  uint32_t column = 0;
  uint32_t lastLine = 0;
  AtomId name = 0;  // as at `line` and `column`: %15, %para8_conv1.weight, @kernel_graph0
  AtomId op = 0;  // as users write it: MatMul. "call" for every form of call; empty for graphs and parameters
  GraphId graph = kNone;  // the graph it is in; for Role::Graph, the graph it names
  ReferenceId firstReference = 0;
  uint16_t linesBefore = 0;  // lines of the statement above `line`
  Role role = Role::Compute;

  uint32_t firstLine() const { return line - linesBefore; }
  bool isOperation() const {
    return role != Role::Graph && role != Role::Parameter && role != Role::Result && role != Role::Argument &&
           role != Role::Declaration;
  }
};

enum class Use : uint8_t {
  Operand,  // a value or graph that the node takes, at `slot`
  Callee,   // what the node calls
  Hint,     // a graph that an indirect callee is known to be; it need not be in the dump
  Mention,  // any other use of a name: a parent graph, a block label, an alias
  Flow,     // implied: a value that control flow hands to a Role::Argument, or out of a node's regions
};

struct Reference {
  uint32_t line = 0;
  uint32_t column : 24 = 0;
  Use use : 8 = Use::Operand;
  uint32_t slot : 20 = 0;  // counts constants too; references inside one tuple constant share a slot
  uint32_t length : 12 = 0;
  uint32_t link = kNone;  // read it through Dump::targets
};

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
  struct Step {
    NodeId node = kNone;
    uint32_t depth = 0;
  };
  std::string message;           // empty in old releases
  std::string compilerStack;     // where in the compiler it was raised
  std::vector<Frame> traceback;  // innermost first
  std::vector<Step> stack;       // outermost first; the last is the node that failed
};

class Dump {
 public:
  Dump();
  Dump(Dump&& other) noexcept;
  Dump& operator=(Dump&& other) noexcept;
  ~Dump();

  std::span<const Node> nodes() const { return nodes_; }
  const Node& node(NodeId id) const { return nodes_[id]; }
  uint32_t nodeCount() const { return static_cast<uint32_t>(nodes_.size()); }
  uint32_t operationCount() const { return operationCount_; }
  Atom name(NodeId id) const { return atoms_.at(nodes_[id].name); }
  Atom op(NodeId id) const { return atoms_.at(nodes_[id].op); }
  Role role(NodeId id) const { return nodes_[id].role; }

  std::span<const Graph> graphs() const { return graphs_; }
  const Graph& graph(GraphId id) const { return graphs_[id]; }
  GraphId entry() const { return entry_; }  // kNone when it is not printed
  std::span<const NodeId> parameters(GraphId id) const;
  std::span<const NodeId> body(GraphId id) const;  // all but its header and parameters, in text order

  std::span<const Reference> references() const { return references_; }
  std::span<const Reference> references(NodeId id) const;
  NodeId owner(const Reference& reference) const;  // the node whose statement holds it

  // None when the dump lacks the definition; several when the dump does not say which.
  std::span<const NodeId> targets(const Reference& reference) const;
  NodeId target(const Reference& reference) const;     // kNone unless there is exactly one
  NodeId operand(NodeId id, uint32_t slot) const;      // kNone for a constant, or without exactly one target
  NodeId callee(NodeId id) const;                      // a Role::Graph node for a direct call
  std::span<const ReferenceId> uses(NodeId id) const;  // indices into references(), ambiguous ones included

  NodeId nodeAtLine(uint32_t line) const;               // the first, where a line holds several
  NodeId nameAt(uint32_t line, uint32_t column) const;  // the node whose defining name covers the position
  const Reference* referenceAt(uint32_t line, uint32_t column) const;

  uint32_t lineCount() const { return lineCount_; }
  const std::vector<Problem>& problems() const { return problems_; }
  const std::optional<Failure>& failure() const { return failure_; }
  size_t memoryBytes() const;

 private:
  friend class DumpBuilder;
  struct Links;
  static constexpr uint32_t kSeveral = 1U << 31;  // a link with this bit is an index into candidates_
  const Links& links() const;

  std::vector<Node> nodes_;
  std::vector<Graph> graphs_;
  std::vector<Reference> references_;
  std::vector<NodeId> candidates_;       // runs of a count and that many nodes
  std::vector<ReferenceId> byPosition_;  // empty when references_ is in text order already
  AtomPool atoms_;
  std::vector<Problem> problems_;
  std::optional<Failure> failure_;
  GraphId entry_ = kNone;
  uint32_t lineCount_ = 0;
  uint32_t operationCount_ = 0;
  std::unique_ptr<Links> links_;  // the reverse tables, built at first use
};

}  // namespace irnav
