#include "analysis/flow/arguments.h"

#include <algorithm>

#include "support/limits.h"

namespace irnav {

// A call that is on the stack passed it. Any other call had finished, or had not begun.
Slot ArgumentFinder::passedTo(NodeId parameter) const {
  const auto bindings = calls_.bindingsTo(parameter);
  if (bindings.empty() || evaluation_.isLoopVariable(parameter)) return {};
  const auto rankOf = [&](const CallGraph::Binding& binding) { return evaluation_.rankOf(binding.site); };
  const CallGraph::Binding& latest = *std::ranges::max_element(bindings, {}, rankOf);
  return bindings.size() == 1 || rankOf(latest) > 0 ? Slot{latest.site, latest.slot} : Slot();
}

Slot ArgumentFinder::firstSlotOf(Slot slot) const {
  // These are the items that were taken out of tuples, each with the slot to fall back on.
  std::vector<std::pair<uint32_t, Slot>> taken;
  for (size_t steps = 0; steps < limits::kNestingDepth && nodeAt(slot) != kNone; ++steps) {
    const NodeId node = nodeAt(slot);
    const NodeTraits& traits = program_.traits.nodes[node];
    if (dump_.role(node) == Role::Parameter && passedTo(node).node != kNone) {
      slot = passedTo(node);
    } else if (dump_.role(node) == Role::TupleItem && traits.item >= 0) {
      taken.emplace_back(traits.item, slot);
      slot = {node, 0};
    } else if (dump_.role(node) == Role::MakeTuple && !taken.empty() &&
               taken.back().first < traits.operandCount) {
      slot = {node, taken.back().first};
      taken.pop_back();
    } else {
      break;
    }
  }
  return taken.empty() ? slot : taken.front().second;
}

// The text of a string constant without its quotes, or nothing.
std::string_view ArgumentFinder::keyAt(Slot slot) const {
  const auto constants = program_.traits.constants(slot.node);
  const std::string_view text = slot.index < constants.size() ? constants[slot.index].text() : "";
  return text.size() > 2 && text.starts_with('"') ? text.substr(1, text.size() - 2) : "";
}

// A dictionary is made of a tuple of keys and a tuple of values.
std::vector<ArgumentFinder::Keyword> ArgumentFinder::entriesOf(NodeId dictionary) const {
  if (dictionary == kNone || program_.traits.nodes[dictionary].valueKind != ValueKind::Dictionary) return {};
  const NodeId keys = dump_.operand(dictionary, 0);
  const NodeId values = dump_.operand(dictionary, 1);
  const auto isTuple = [&](NodeId node) { return node != kNone && dump_.role(node) == Role::MakeTuple; };
  std::vector<Keyword> entries;
  if (!isTuple(keys) || !isTuple(values)) return entries;
  for (uint32_t at = 0; at < program_.traits.nodes[values].operandCount; ++at) {
    if (!keyAt({keys, at}).empty()) entries.push_back({keyAt({keys, at}), {values, at}});
  }
  return entries;
}

std::vector<ArgumentFinder::Keyword> ArgumentFinder::keywordsOf(NodeId node) const {
  if (program_.traits.nodes[node].valueKind != ValueKind::Keyword) return entriesOf(node);
  const Keyword own = {keyAt({node, 0}), {node, 1}};
  if (own.name.empty()) return {};
  // Its value is usually looked up in the dictionary that the caller made.
  const NodeId value = nodeAt(own.value);
  if (value == kNone || keyAt({value, 1}) != own.name) return {own};
  const std::vector<Keyword> entries = entriesOf(nodeAt(firstSlotOf({value, 0})));
  const auto entry = std::ranges::find(entries, own.name, &Keyword::name);
  return {entry == entries.end() ? own : *entry};
}

}  // namespace irnav
