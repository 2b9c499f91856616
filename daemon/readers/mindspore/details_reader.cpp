#include "readers/mindspore/details_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "readers/mindspore/attributes.h"
#include "readers/mindspore/brackets.h"
#include "readers/mindspore/made_classes.h"
#include "readers/mindspore/names.h"
#include "readers/mindspore/sharding.h"
#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

std::string onOneLine(std::string_view text) {
  std::string line(trimRight(takeLine(text)));
  while (!text.empty()) line.append(line.ends_with('=') ? "" : " ").append(trim(takeLine(text)));
  return line;
}

void addAttributes(const AttributeTexts& attributes, Details& details) {
  for (const auto& [key, value] : attributes)
    details.attributes.push_back({std::string(key), onOneLine(value)});
}

// The last of that name, without quotes or `I64(…)`.
std::string_view plainValueIn(const auto& attributes, std::string_view key) {
  const auto found = std::ranges::find(attributes, key, &Attribute::key);
  if (found == attributes.end()) return {};
  std::string_view value = found->value;
  return consume(value, "I64") ? unwrapped(value, '(', ')') : unwrapped(value, '"', '"');
}

// The node's attributes follow those of its operator, and override them.
std::string_view plainValue(const Details& details, std::string_view key) {
  return plainValueIn(std::views::reverse(details.attributes), key);
}

void addSideEffects(std::string_view text, Details& details) {
  constexpr std::string_view kLabel = "# SideEffect:";
  const size_t at = text.find(kLabel);
  if (at == kNowhere) return;
  text.remove_prefix(at + kLabel.size());
  const std::string_view effects = trim(unwrapped(trim(takeLine(text)), '{', '}'));
  if (!effects.empty()) details.notes.push_back(fmt::format("side effects: {}", effects));
}

void addOperands(const Statement& statement, Details& details) {
  const auto& operands = statement.head.operands;
  const auto abstract = splitList(statement.abstractTypes.inputs, Quoting::Types);
  const auto symbolic = splitList(statement.symbolicTypes.inputs, Quoting::Types);
  const auto device = splitList(statement.deviceTypes.inputs, Quoting::Types);
  for (size_t slot = 0; slot < operands.size(); ++slot) {
    OperandDetails operand{onOneLine(operands[slot])};
    if (abstract.size() == operands.size()) {
      AbstractType type = AbstractType::of(abstract[slot]);
      operand.ordering = type.isMonad();
      operand.type = std::move(type.details);
    }
    operand.ordering = operand.ordering || operand.text == "UMonad[U]" || operand.text == "IOMonad[IO]";
    if (symbolic.size() == operands.size()) addSymbolicShape(symbolic[slot], operand.type);
    // The device line leaves out the monads at the end.
    if (slot < device.size() && device.size() <= operands.size()) addDeviceType(device[slot], operand.type);
    details.operands.push_back(std::move(operand));
  }
}

void addResult(const Statement& statement, Details& details) {
  details.result = AbstractType::of(statement.resultType()).details;
  addSymbolicShape(statement.symbolicTypes.output, details.result);
  const auto outputs = splitList(statement.deviceTypes.output, Quoting::Types);
  if (!outputs.empty()) addDeviceType(outputs[0], details.result);
  if (outputs.size() < 2) return;
  details.result.deviceShape.reset();
  for (size_t at = 0; at < outputs.size(); ++at) {
    TypeDetails output;
    addDeviceType(outputs[at], output);
    details.notes.push_back(fmt::format("output {} on the device: {} {} {}", at, output.deviceType,
                                        output.deviceFormat,
                                        formatShape(output.deviceShape.value_or(Shape()))));
  }
}

void nameTypeConstants(std::string_view op, Details& details) {
  for (const auto& [key, value] : details.attributes) {
    const std::string type = key.ends_with("type") ? typeNamedBy(value, details.result.element) : "";
    if (!type.empty()) details.notes.push_back(fmt::format("{} {} is {}", key, value, type));
  }
  if (details.operands.empty()) return;
  OperandDetails& last = details.operands.back();
  const std::string type = typeNamedBy(last.text, details.result.element);
  // Elsewhere the number could be a size, unless the operator makes a tensor of that very type.
  const bool makesTensor = op.ends_with("ToTensor") || op.ends_with("Ext") || op.starts_with("Fill") ||
                           op == "Ones" || op == "Zeros" || op == "Eye" || op == "Arange";
  if (op == "Cast" || op == "ScalarCast" || (makesTensor && type == details.result.element))
    last.meaning = type;
}

void addStrategy(Details& details) {
  const std::string_view strategy = plainValue(details, "in_strategy");
  if (!strategy.starts_with('(')) return;
  details.strategy = strategy;
  const auto parts = splitList(unwrapped(strategy, '(', ')'), Quoting::None);
  if (parts.size() > details.operands.size()) return;
  for (size_t slot = 0; slot < parts.size(); ++slot) {
    OperandDetails& operand = details.operands[slot];
    if (operand.type.shape || operand.type.element.empty()) operand.strategy = parts[slot];
  }
}

// Newer operators take their group as an operand. Their only other string names a reduction.
std::string_view groupOf(const Details& details) {
  for (const std::string_view key : {"group", "group_ep"}) {
    if (const std::string_view group = plainValue(details, key); !group.empty()) return group;
  }
  constexpr std::array<std::string_view, 6> kReductions = {"sum", "prod", "max", "min", "mean", "avg"};
  for (const OperandDetails& operand : details.operands) {
    const std::string_view text = unwrapped(operand.text, '"', '"');
    if (operand.text.starts_with('"') && !text.empty() &&
        std::ranges::find(kReductions, text) == kReductions.end())
      return text;
  }
  return {};
}

std::string ranksOf(const Details& details) {
  for (const std::string_view key : {"group_rank_ids", "rank_list"}) {
    if (const auto ranks = parseShape(plainValue(details, key))) return formatShape(*ranks);
  }
  std::string ranks(plainValue(details, "group_ranks"));
  std::ranges::replace(ranks, '-', ',');
  const auto numbers = parseShape(ranks);
  return numbers ? formatShape(*numbers) : std::string(plainValue(details, "group_ranks"));
}

CommunicationDetails communicationOf(std::string_view op, const Details& details) {
  using Way = CommunicationDetails::Way;
  const std::string_view group = groupOf(details);
  const auto peer = [&](std::string_view word, std::string_view globalKey, std::string_view groupKey) {
    const std::string_view rank = plainValue(details, globalKey);
    // Among the node's own attributes, this key holds the number of a pipeline stage.
    const std::string_view member = plainValueIn(details.attributes, groupKey);
    if (rank.empty() && member.empty()) return std::string();
    if (rank.empty() && !isWorldGroup(group)) return fmt::format("{} member {} of the group", word, member);
    return fmt::format("{} rank {}", word, rank.empty() ? member : rank);
  };
  // The gradient of a transfer keeps the attributes of its forward node, which went the other way.
  const std::string to = isReceiving(op) ? "" : peer("to", "dst_global_rank", "dest_rank");
  const std::string from = to.empty() ? peer("from", "src_global_rank", "src_rank") : "";
  const Way way = !to.empty() ? Way::Sends : !from.empty() ? Way::Receives : Way::Both;
  return {std::string(group), ranksOf(details), to + from, way};
}

// `FuncGraph::fg_38(…)  # fg_38=construct.38` calls @construct.38, which a failure dump may not print.
void nameNumberedGraph(std::string_view text, std::string& callee) {
  const size_t number = callee.rfind("fg_");
  if (number == std::string::npos) return;
  const std::string key = fmt::format(" {}=", callee.substr(number));
  const size_t at = text.find(key);
  if (at == std::string_view::npos) return;
  const std::string_view name = text.substr(at + key.size());
  callee += fmt::format(" @{}", name.substr(0, name.find_first_of(" \r\n")));
}

Details operationDetails(std::string_view text, const Dump& dump, NodeId node) {
  Statement statement;
  statement.parse(text);
  Details details{.callee = onOneLine(statement.head.callee),
                  .debugName = std::string(statement.debugName),
                  .scope = std::string(statement.scope),
                  .fullName = std::string(statement.fullName)};
  if (statement.head.listsCallee)
    details.callee = fmt::format("call {}", Callee::of(statement.head.callee).name);
  if (dump.role(node) == Role::Call) nameNumberedGraph(text, details.callee);
  AttributeTexts attributes;
  if (dump.role(node) != Role::Call) collectList(Callee::of(statement.head.callee).brackets, '=', attributes);
  collectBlocks(statement.head.tail, attributes);
  addAttributes(attributes, details);
  addOperands(statement, details);
  addResult(statement, details);
  nameTypeConstants(dump.op(node).text(), details);
  addStrategy(details);
  addSideEffects(text, details);
  if (dump.role(node) == Role::Collective)
    details.communication = communicationOf(dump.op(node).text(), details);
  return details;
}

Details graphDetails(std::string_view text) {
  const Preamble preamble = Preamble::of(text);
  Details details{.debugName = std::string(preamble.realName)};
  AttributeTexts attributes;
  for (const std::string_view line : preamble.attributes) collectList(line, ':', attributes);
  addAttributes(attributes, details);
  addSideEffects(text, details);
  return details;
}

// From `# Parameters:` above the signature, or else from the type line of a use.
TypeDetails undeclaredType(const Source& stage, const Dump& dump, NodeId parameter) {
  const GraphId graph = dump.node(parameter).graph;
  if (const NodeId header = dump.graph(graph).header; header != kNone) {
    const std::string text = readText(stage, dump.node(header));
    const auto types = splitList(Preamble::of(text).parameterTypes, Quoting::Types);
    const auto parameters = dump.parameters(graph);
    if (types.size() == parameters.size()) {
      AbstractType type =
          AbstractType::of(types[std::ranges::lower_bound(parameters, parameter) - parameters.begin()]);
      if (!type.canonical.empty()) return std::move(type.details);
    }
  }
  constexpr size_t kUsesToTry = 16;
  const auto uses = dump.uses(parameter);
  for (const ReferenceId id : uses.first(std::min(uses.size(), kUsesToTry))) {
    const Reference& use = dump.references()[id];
    if (use.use != Use::Operand || dump.target(use) != parameter) continue;
    Details user = readDetails(stage, dump, dump.owner(use));
    if (use.slot < user.operands.size() && !user.operands[use.slot].type.text.empty()) {
      return std::move(user.operands[use.slot].type);
    }
  }
  return {};
}

Details parameterDetails(std::string_view line, const Source& stage, const Dump& dump, NodeId node) {
  const Declaration declaration = Declaration::of(dump, node, line);
  Details details{.result = AbstractType::of(declaration.type).details,
                  .debugName = std::string(declaration.name)};
  if (details.result.text.empty()) details.result = undeclaredType(stage, dump, node);
  addSymbolicShape(declaration.symbolicShape, details.result);
  addDeviceType(declaration.deviceType, details.result);
  if (declaration.weight) details.notes.emplace_back("a weight: it holds a stored value");
  return details;
}

}  // namespace

Details readDetails(const Source& stage, const Dump& dump, NodeId node) {
  const std::string text = readText(stage, dump.node(node));
  if (dump.role(node) == Role::Graph) return graphDetails(text);
  if (dump.role(node) == Role::Parameter) return parameterDetails(text, stage, dump, node);
  Details details = operationDetails(text, dump, node);
  if (dump.op(node).text() == "ClassType")
    details.madeClass = classMadeBy(stage, dump, node, details.debugName, details.operands.size());
  return details;
}

}  // namespace irnav::mindspore
