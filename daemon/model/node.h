#pragma once

#include <cstdint>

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

constexpr bool isOperation(Role role) {
  return role != Role::Graph && role != Role::Parameter && role != Role::Result && role != Role::Argument &&
         role != Role::Declaration;
}

// Everything that has a definition is a node, graphs and parameters included. Nodes are in text order.
struct Node {
  uint32_t begin = 0;  // the statement's bytes, with its type and comment lines
  uint32_t end = 0;
  uint32_t line = 0;  // where the name stands, or the operator when there is no name
  uint32_t column = 0;
  uint32_t lastLine = 0;
  AtomId name = 0;  // as at `line` and `column`: %15, %para8_conv1.weight, @kernel_graph0
  AtomId op = 0;  // as users write it: MatMul. "call" for every form of call; empty for graphs and parameters
  GraphId graph = kNone;     // the graph it is in; for Role::Graph, the graph it names
  uint16_t linesBefore = 0;  // lines of the statement above `line`
  Role role = Role::Compute;

  uint32_t firstLine() const { return line - linesBefore; }
  bool isOperation() const { return irnav::isOperation(role); }
};

}  // namespace irnav
