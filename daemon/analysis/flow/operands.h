// Small questions about one node and its immediate neighbours.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/traits.h"

namespace irnav {

constexpr bool carriesValue(Use use) { return use == Use::Operand || use == Use::Flow; }

// Null for a constant. Takes logarithmic time, however wide the node.
const Reference* referenceAtSlot(const Dump& dump, NodeId node, uint32_t slot);

// Every candidate for that operand; none for a constant.
std::span<const NodeId> operandAt(const Dump& dump, NodeId node, uint32_t slot);

// Whether it computes nothing: it hands a value on, or orders side effects.
bool isPlumbing(const Program& program, NodeId node);

// Whether it comes from outside and is no stored weight.
bool isInput(const Program& program, NodeId node);

// The node behind any plumbing that hands its value on.
NodeId producerOf(const Dump& dump, NodeId node);

// Whether its value is a tensor, or has one inside.
bool holdsTensor(const NodeTraits& traits);

// The value with a tensor in which a Lookup looks: x for x.shape. Else kNone.
NodeId objectOf(const Program& program, NodeId lookup);

// Whether it calls operand 0 with the contents of the tuples and dictionaries after it: f(*args, **kwargs).
bool unpacksArguments(const Program& program, NodeId node);

// The Lookup of the tensor's method that the node calls: x.view in x.view(3, 5). Else kNone.
NodeId methodOf(const Program& program, NodeId call);

// The name under which an indirect call looked up its callee: matmul. Empty if it did not.
std::string_view lookedUpCallee(const Program& program, NodeId call);

// The class whose object a call makes: Reshape for ops.Reshape(). It is empty for any other node.
std::string_view classMadeBy(const Program& program, NodeId maker);

// What a node's input was, in each respect in which no input is like its result. The rest are empty.
struct InputChange {
  Atom shape;
  Atom type;
  Atom format;
};
InputChange changeAt(const Program& program, NodeId node);

// The conversions that lead up to this one, in the order they run, ending with it.
std::vector<NodeId> conversionChain(const Dump& dump, NodeId node);

}  // namespace irnav
