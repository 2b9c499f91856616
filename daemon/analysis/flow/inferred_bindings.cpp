#include "analysis/flow/inferred_bindings.h"

#include "analysis/flow/operands.h"

namespace irnav {
namespace {

using Bindings = std::vector<CallGraph::Binding>;

void addOperands(const Program& program, NodeId site, Bindings& arguments) {
  for (uint32_t slot = 0; slot < program.traits.nodes[site].operandCount; ++slot)
    arguments.push_back({site, slot});
}

// As far as they are in sight.
void addUnpacked(const Program& program, NodeId call, Bindings& arguments) {
  for (uint32_t slot = 1; slot < program.traits.nodes[call].operandCount; ++slot) {
    const NodeId tuple = program.dump.operand(call, slot);
    if (program.dump.role(tuple) != Role::MakeTuple) return;
    addOperands(program, tuple, arguments);
  }
}

// The ways in which the arguments may have been passed, the fullest first.
std::vector<Bindings> waysToPass(const Program& program, NodeId call) {
  Bindings asWritten;
  addOperands(program, call, asWritten);
  const NodeId method = methodOf(program, call);
  const bool unpacks = unpacksArguments(program, call);
  if (method == kNone && !unpacks) return {asWritten};

  const Bindings receiver = method == kNone ? Bindings() : Bindings{{method, 0}};
  Bindings all = receiver;
  unpacks ? addUnpacked(program, call, all) : addOperands(program, call, all);
  if (!unpacks) return {all, receiver};
  return {asWritten, all, receiver};  // as written, they go to the graph that unpacks them
}

// A loop variable has the type of its first use, also in the code after the loop.
bool isCaptured(const Dump& dump, NodeId argument, NodeId call) {
  return dump.role(argument) == Role::Parameter && dump.node(argument).graph != dump.node(call).graph;
}

bool fits(const Program& program, NodeId call, const Bindings& arguments,
          std::span<const NodeId> parameters) {
  if (arguments.size() > parameters.size()) return false;
  // A step that has a result shows an earlier iteration of a loop, whose tensors may have been others.
  const bool isCurrent = program.traits.nodes[call].type.empty();
  bool confirmed = arguments.size() == parameters.size();
  for (size_t at = 0; at < arguments.size(); ++at) {
    const NodeId argument = program.dump.operand(arguments[at].site, arguments[at].slot);
    if (argument == kNone) continue;
    const NodeTraits& given = program.traits.nodes[argument];
    const NodeTraits& taken = program.traits.nodes[parameters[at]];
    if (given.element.empty() || taken.element.empty()) continue;
    const bool tensors = !given.shape.empty() && !taken.shape.empty();
    const bool alike = given.element == taken.element && given.shape == taken.shape;
    if (!alike && (!tensors || (isCurrent && !isCaptured(program.dump, argument, call)))) return false;
    confirmed = confirmed || tensors;  // the rest have default values
  }
  return confirmed;
}

}  // namespace

bool bearsCalledName(const Program& program, NodeId call, GraphId graph) {
  const std::string name(lookedUpCallee(program, call));
  const NodeId header = program.dump.graph(graph).header;
  if (name.empty() || header == kNone) return false;
  const std::string_view label = program.traits.nodes[header].label.text();
  return label == name || label.ends_with("_" + name);
}

Bindings inferBindings(const Program& program, NodeId call, GraphId graph) {
  const auto parameters = program.dump.parameters(graph);
  for (Bindings& arguments : waysToPass(program, call)) {
    if (!fits(program, call, arguments, parameters)) continue;
    for (size_t at = 0; at < arguments.size(); ++at) arguments[at].parameter = parameters[at];
    return std::move(arguments);
  }
  return {};
}

}  // namespace irnav
