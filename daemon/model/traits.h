// The second depth of reading: for each node of a Dump, all that matching, diff and search compare.
// Read on demand and cached by content. An atom is empty when the dump does not say.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/craft.h"
#include "model/dump.h"
#include "model/frame.h"
#include "support/atom.h"

namespace irnav {

struct Stack {
  enum class Kind : uint8_t {
    Own,
    Merged,   // of a node that was merged into this one
    Forward,  // of the forward node that this gradient node belongs to
  };
  Kind kind = Kind::Own;
  std::vector<uint32_t> frames;  // indices into Traits::frames, innermost first; never empty
  Hash place = 0;                // of all its frames
};

// What a value is, as far as unpacking the arguments of a call needs to know.
enum class ValueKind : uint8_t { Other, Function, Sequence, Dictionary, Keyword };

// A scope with the node's own part, MatMul-op0, whose number does not last. Whole, such names would take as
// much memory as all other traits together.
struct FullName {
  Atom scope;
  Atom last;

  bool empty() const { return scope.empty() && last.empty(); }
  std::string text() const;
};

struct NodeTraits {
  Atom debugName;  // as printed: equiv_6_x
  Atom serial;     // the part of a generated debug name or graph name that lasts as long as the object does
  Atom label;  // a name that outlives cloning: of a weight, an input, a variable, a graph's stem, a lookup
  Atom id;     // the compiler's own id. Copies may share it; it means nothing in another run
  Atom gradientOf;  // the `id` of the forward node
  Atom scope;       // Default/network-WithLossCell/fc2-Dense, without the operator
  FullName fullName;
  Atom region;        // the operations that it is nested in: scf.for/scf.if. A move is a change
  Atom type;          // the whole result type, freed of addresses and bookkeeping
  Atom element;       // Float32; or Tuple, Func and so on for what is no tensor or scalar
  Atom shape;         // (4, 84); empty for what has no plain shape
  Atom deviceType;    // Float16, once a kernel is selected
  Atom deviceFormat;  // DefaultFormat, NC1HWC0
  Atom deviceShape;
  Atom attributes;  // "key: value" lines in key order, without ids and addresses
  uint32_t firstOperand = 0;
  uint32_t operandCount = 0;
  uint32_t firstStack = 0;
  uint32_t stackCount = 0;
  int32_t item = -1;  // of a Role::TupleItem, when it is a constant
  ValueKind valueKind = ValueKind::Other;
  bool containsTensor = false;  // its value is a tensor, or has one inside
  bool plainLayout = false;     // its device format is the usual one
  bool weight = false;          // a parameter that holds a stored value
  bool backward = false;        // part of the backward pass
  bool ordering = false;        // its value is a token that only orders side effects
  bool fused = false;           // a graph that is the body of a fused kernel; `fullName` is the kernel's name
  bool sealedCall = false;  // an operator that runs a graph which is no longer printed; `label` is its name
};

struct Traits {
  std::vector<NodeTraits> nodes;  // by NodeId
  std::vector<Atom> operands;
  std::vector<Stack> stacks;
  std::vector<Frame> frames;
  std::vector<Craft> crafts;  // by NodeId; empty unless passes edit the format's bodies in place
  // True where equal ids always mean the same node, and different ids different nodes.
  bool idsAreExact = false;
  AtomPool atoms;

  // One for each operand slot: the constant's text without addresses, or empty where the operand is a
  // reference.
  std::span<const Atom> constants(NodeId id) const {
    return std::span(operands).subspan(nodes[id].firstOperand, nodes[id].operandCount);
  }

  // In the order of Stack::Kind, so the first is the best.
  std::span<const Stack> stacksOf(NodeId id) const {
    return std::span(stacks).subspan(nodes[id].firstStack, nodes[id].stackCount);
  }

  // Of the best stack, or null.
  const Frame* innermostFrame(NodeId id) const;
  const Frame* innermostUserFrame(NodeId id) const;

  size_t memoryBytes() const;
};

// What analysis works on.
struct Program {
  const Dump& dump;
  const Traits& traits;
};

}  // namespace irnav
