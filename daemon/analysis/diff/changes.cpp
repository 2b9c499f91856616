#include "analysis/diff/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/diff/parameters.h"
#include "analysis/diff/successors.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostOperandsListed = 4;

// An input is the callee or one operand. It is a constant, or else the nodes that it refers to.
struct Input {
  Atom constant;
  std::vector<NodeId> targets;
  bool unresolved = false;  // it refers to something that the stage does not show
  bool elsewhere = false;
  std::string name = {};  // of what the stage does not show
};

// Gives the callee first, and then the operands by slot.
std::vector<Input> inputsOf(const Comparison& stages, Direction side, NodeId node) {
  const Program& program = side == Direction::Forward ? stages.to : stages.from;
  std::vector<Input> inputs(1);
  for (const Atom constant : program.traits.constants(node)) inputs.push_back({constant, {}});
  for (const Reference& reference : program.dump.references(node)) {
    // The dump of one function names its callees, but does not hold them.
    if (reference.use == Use::Hint && inputs[0].targets.empty()) inputs[0].elsewhere = true;
    if (reference.use != Use::Operand && reference.use != Use::Callee) continue;
    const size_t at = reference.use == Use::Callee ? 0 : reference.slot + 1;
    if (at >= inputs.size()) inputs.resize(at + 1);
    const auto targets = program.dump.targets(reference);
    inputs[at].unresolved |= targets.empty();
    if (targets.empty() && stages.written) inputs[at].name = stages.written(side, reference);
    // Ambiguous references can have very many candidates; a few tell enough.
    const auto few = targets.first(std::min<size_t>(targets.size(), 4));
    inputs[at].targets.insert(inputs[at].targets.end(), few.begin(), few.end());
  }
  return inputs;
}

bool isSameValue(const Comparison& stages, NodeId before, NodeId after) {
  return stages.matching.areLinked(before, after) && !isPairedWithNeighbour(stages, before, after);
}

bool differBeyondNumbers(std::string one, std::string other) {
  std::erase_if(one, isDigit);
  std::erase_if(other, isDigit);
  return one != other;
}

bool sameInput(const Comparison& stages, const Input& from, const Input& to) {
  if (from.constant != to.constant) return false;
  if ((from.elsewhere && from.targets.empty()) || (to.elsewhere && to.targets.empty())) return true;
  if (from.unresolved && to.unresolved) return !differBeyondNumbers(from.name, to.name);
  if (from.unresolved || to.unresolved)
    return (from.unresolved || !from.targets.empty()) && (to.unresolved || !to.targets.empty());
  const auto linked = [&](NodeId before, NodeId after) { return isSameValue(stages, before, after); };
  if (std::ranges::equal(from.targets, to.targets, linked)) return true;
  // Where debug names make a reference ambiguous, renaming changes the candidates but not the operand.
  return from.constant.empty() &&
         std::ranges::find_first_of(from.targets, to.targets, linked) != from.targets.end();
}

// This quick check saves building the inputs for nearly every node.
bool plainlySameInputs(const Comparison& stages, NodeId from, NodeId to) {
  const auto same = [&](const Reference& a, const Reference& b) {
    const NodeId before = stages.from.dump.target(a);
    const NodeId after = stages.to.dump.target(b);
    return a.use == b.use && a.slot == b.slot && before != kNone && after != kNone &&
           isSameValue(stages, before, after);
  };
  return std::ranges::equal(stages.from.traits.constants(from), stages.to.traits.constants(to)) &&
         std::ranges::equal(stages.from.dump.references(from), stages.to.dump.references(to), same);
}

bool sameInputs(const Comparison& stages, NodeId from, NodeId to) {
  const Dump& dump = stages.to.dump;
  const auto isDefined = [&](const Reference& each) {
    return each.use != Use::Operand || !dump.targets(each).empty();
  };
  if (stages.matching.isIdentity() && std::ranges::all_of(dump.references(to), isDefined)) return true;
  return plainlySameInputs(stages, from, to) ||
         std::ranges::equal(inputsOf(stages, Direction::Backward, from),
                            inputsOf(stages, Direction::Forward, to),
                            [&](const Input& a, const Input& b) { return sameInput(stages, a, b); });
}

std::string inputText(const Dump& dump, const Input& input) {
  if (!input.constant.empty()) return std::string(input.constant.text());
  if (input.targets.empty()) return input.name;
  const NodeId target = input.targets[0];
  const std::string name(dump.name(target).text());
  return dump.op(target).empty() ? name : fmt::format("{} ({})", name, dump.op(target).text());
}

void compareInputs(const Comparison& stages, NodeId from, NodeId to, std::vector<Difference>& found) {
  std::vector<Input> before = inputsOf(stages, Direction::Backward, from);
  std::vector<Input> after = inputsOf(stages, Direction::Forward, to);
  const size_t count = std::max(before.size(), after.size());
  before.resize(count);
  after.resize(count);
  size_t differing = 0;
  for (size_t at = 0; at < count; ++at) {
    if (sameInput(stages, before[at], after[at]) || ++differing > kMostOperandsListed) continue;
    Difference& difference =
        found.emplace_back(Difference{.kind = at == 0 ? Difference::Kind::Callee : Difference::Kind::Operand,
                                      .before = inputText(stages.from.dump, before[at]),
                                      .after = inputText(stages.to.dump, after[at]),
                                      .number = at});
    difference.onlyNameIsSame =
        difference.before == difference.after && !before[at].targets.empty() && !after[at].targets.empty();
  }
  if (differing > kMostOperandsListed)
    found.push_back({.kind = Difference::Kind::MoreOperands, .number = differing - kMostOperandsListed});
  if (const auto blocks = changedSuccessor(stages, from, to)) {
    const Dump& dump = stages.to.dump;
    found.push_back({Difference::Kind::Successor, std::string(dump.name(blocks->first).text()),
                     std::string(dump.name(blocks->second).text())});
  }
}

void compareAttributes(Atom before, Atom after, std::vector<Difference>& found) {
  std::map<std::string_view, std::array<std::string_view, 2>> values;
  for (const size_t side : {0, 1}) {
    for (const std::string_view line : split((side == 0 ? before : after).text(), '\n')) {
      if (!line.empty()) values[line.substr(0, line.find(": "))][side] = line;
    }
  }
  for (const auto& [key, lines] : values) {
    if (lines[0] == lines[1]) continue;
    const size_t skipped = key.size() + 2;
    const auto value = [&](std::string_view line) {
      return std::string(line.substr(std::min(skipped, line.size())));
    };
    if (lines[0].empty() || lines[1].empty()) {
      const auto kind =
          lines[0].empty() ? Difference::Kind::AttributeAdded : Difference::Kind::AttributeRemoved;
      found.push_back({kind, std::string(lines[0]), std::string(lines[1]), std::string(key)});
    } else {
      found.push_back({Difference::Kind::Attribute, value(lines[0]), value(lines[1]), std::string(key)});
    }
  }
}

std::string deviceText(const NodeTraits& traits, bool withShape) {
  std::vector<std::string> parts;
  for (const Atom part : {traits.deviceType, traits.deviceFormat, withShape ? traits.deviceShape : Atom()}) {
    if (!part.empty()) parts.emplace_back(part.text());
  }
  return join(parts, " ");
}

}  // namespace

Changes changesBetween(const Comparison& stages, NodeId from, NodeId to) {
  const NodeTraits& before = stages.from.traits.nodes[from];
  const NodeTraits& after = stages.to.traits.nodes[to];
  Changes changes;
  const bool bothReturn =
      stages.from.dump.role(from) == Role::Return && stages.to.dump.role(to) == Role::Return;
  if (stages.from.dump.op(from) != stages.to.dump.op(to) && !bothReturn) changes.add(Change::Operator);
  if (!sameInputs(stages, from, to) || (!stages.matching.isIdentity() && changedSuccessor(stages, from, to)))
    changes.add(Change::Operands);
  if (before.shape != after.shape) changes.add(Change::Shape);
  if (before.element != after.element || (before.shape == after.shape && before.type != after.type)) {
    changes.add(Change::Type);
  }
  if (before.deviceType != after.deviceType || before.deviceFormat != after.deviceFormat ||
      before.deviceShape != after.deviceShape) {
    changes.add(Change::DeviceFormat);
  }
  if (before.attributes != after.attributes) changes.add(Change::Attributes);
  if (before.region != after.region) changes.add(Change::Region);
  return changes;
}

std::vector<Difference> differencesBetween(const Comparison& stages, NodeId from, NodeId to) {
  using Kind = Difference::Kind;
  const NodeTraits& before = stages.from.traits.nodes[from];
  const NodeTraits& after = stages.to.traits.nodes[to];
  const Changes changes = changesBetween(stages, from, to);
  std::vector<Difference> found;
  const auto add = [&](Kind kind, Atom was, Atom is) {
    found.push_back({kind, std::string(was.text()), std::string(is.text())});
  };
  if (changes.has(Change::Operator)) add(Kind::Operator, stages.from.dump.op(from), stages.to.dump.op(to));
  if (changes.has(Change::Operands)) compareInputs(stages, from, to, found);
  if (changes.has(Change::Shape)) add(Kind::Shape, before.shape, after.shape);
  if (changes.has(Change::Type)) {
    const auto part = before.element != after.element ? &NodeTraits::element : &NodeTraits::type;
    add(Kind::Type, before.*part, after.*part);
  }
  if (changes.has(Change::DeviceFormat)) {
    const bool withShape = (before.deviceShape != after.deviceShape && !before.deviceShape.empty()) ||
                           deviceText(before, false) == deviceText(after, false);
    found.push_back({Kind::DeviceFormat, deviceText(before, withShape), deviceText(after, withShape)});
  }
  if (changes.has(Change::Attributes)) compareAttributes(before.attributes, after.attributes, found);
  if (changes.has(Change::Region)) add(Kind::Region, before.region, after.region);
  return found;
}

}  // namespace irnav
