#include "analysis/symptoms/signatures.h"

#include <algorithm>

#include "analysis/flow/operands.h"
#include "analysis/viewing/positions.h"
#include "support/text.h"

namespace irnav {
namespace {

std::string nameOfInput(const Program& program, NodeId parameter) {
  const NodeTraits& traits = program.traits.nodes[parameter];
  return std::string((traits.label.empty() ? traits.debugName : traits.label).text());
}

CompiledInput inputOfParameter(const Program& program, NodeId parameter) {
  const NodeTraits& traits = program.traits.nodes[parameter];
  const Atom type = traits.shape.empty() && traits.containsTensor ? traits.type : traits.element;
  return {nameOfInput(program, parameter), std::string(type.text()), std::string(traits.shape.text())};
}

// A function that takes *inputs gets them in a tuple, and keywords in a node of their own.
void addArguments(const Program& program, NodeId node, bool unpacks, std::vector<CompiledInput>& inputs) {
  const std::span<const Atom> constants = program.traits.constants(node);
  for (uint32_t slot = 0; slot < constants.size(); ++slot) {
    const NodeId operand = program.dump.operand(node, slot);
    if (operand == kNone) {
      if (!constants[slot].empty()) inputs.push_back({.value = std::string(constants[slot].text())});
    } else if (isInput(program, operand)) {
      inputs.push_back(inputOfParameter(program, operand));
    } else if (unpacks && program.dump.node(operand).isOperation()) {
      addArguments(program, operand, false, inputs);
    }
  }
}

}  // namespace

Signature declarationOf(const Program& program) {
  const GraphId entry = program.dump.entry();
  const NodeId header = headerOf(program.dump, entry);
  if (header == kNone) return {};
  Signature signature = {std::string(program.traits.nodes[header].label.text())};
  for (const NodeId parameter : program.dump.parameters(entry)) {
    const NodeTraits& traits = program.traits.nodes[parameter];
    if (isInput(program, parameter)) signature.inputs.push_back(inputOfParameter(program, parameter));
    if (traits.weight)
      signature.weights += mix(traits.debugName.hash(), traits.element.hash(), traits.shape.hash());
  }
  signature.nodes = program.dump.operationCount();
  return signature;
}

Signature signatureOf(const Program& typed, const std::vector<std::string>& declared) {
  Signature signature = declarationOf(typed);
  if (declared.size() == signature.inputs.size()) return signature;
  const NodeId result = typed.dump.entry() == kNone ? kNone : typed.dump.graph(typed.dump.entry()).result;
  const NodeId call = result == kNone ? kNone : producerOf(typed.dump, typed.dump.operand(result, 0));
  if (call == kNone || typed.dump.role(call) != Role::Call) return signature;
  std::vector<CompiledInput> passed;
  addArguments(typed, call, true, passed);
  // Where the entry is the function itself, its last call has nothing to do with its arguments.
  const auto isPassed = [&](const CompiledInput& input) { return std::ranges::count(passed, input) > 0; };
  if (!std::ranges::all_of(signature.inputs, isPassed) || passed.size() == signature.inputs.size())
    return signature;
  for (size_t at = 0; at < passed.size(); ++at) {
    if (passed[at].name.empty())
      passed[at].name = declared.size() == passed.size() ? declared[at] : "#" + std::to_string(at + 1);
  }
  signature.inputs = std::move(passed);
  return signature;
}

std::vector<InputDifference> inputDifferences(const Signature& from, const Signature& to) {
  std::vector<InputDifference> differences;
  for (const CompiledInput& input : to.inputs) {
    const auto before = std::ranges::find(from.inputs, input.name, &CompiledInput::name);
    if (before == from.inputs.end()) {
      differences.push_back({std::nullopt, input});
    } else if (*before != input) {
      differences.push_back({*before, input});
    }
  }
  for (const CompiledInput& input : from.inputs) {
    if (std::ranges::count(to.inputs, input.name, &CompiledInput::name) == 0)
      differences.push_back({input, {}});
  }
  return differences;
}

std::optional<size_t> nearestSignature(std::span<const Signature> earlier, const Signature& signature) {
  std::optional<size_t> nearest;
  std::pair<bool, size_t> least = {true, SIZE_MAX};
  for (size_t at = 0; at < earlier.size(); ++at) {
    if (earlier[at].function != signature.function) continue;
    const std::pair distance(earlier[at].weights != signature.weights,
                             inputDifferences(earlier[at], signature).size());
    if (distance > least) continue;
    least = distance;
    nearest = at;
  }
  return nearest;
}

}  // namespace irnav
