#include <algorithm>
#include <unordered_set>

#include "analysis/matching/gradients.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/describe_text.h"
#include "service/debugging/frames.h"
#include "service/debugging/subjects.h"
#include "service/debugging/type_notes.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostLinks = 100;

template <typename Item, typename Convert>
void setLinks(Value& result, std::string_view key, std::span<const Item> items, const Convert& convert) {
  Value links;
  for (const Item& item : items.first(std::min(items.size(), kMostLinks))) links.push(convert(item));
  if (items.size() > kMostLinks) links.mutableItems().back().set("omitted", items.size() - kMostLinks);
  if (!items.empty()) result.set(key, std::move(links));
}

void setNodes(Value& result, std::string_view key, const OpenStage& stage, std::span<const NodeId> nodes) {
  setLinks(result, key, nodes, [&](NodeId node) { return namedNode(stage, node); });
}

void setGradientLinks(Value& result, std::string_view key, const OpenStage& stage,
                      std::span<const GradientLink> links) {
  setLinks(result, key, links, [&](const GradientLink& link) {
    Value node = namedNode(stage, link.node);
    if (!link.sure) node.set("candidate", true);
    return node;
  });
}

Value attributesValue(const Details& details) {
  Value attributes = Value::map();
  std::unordered_set<std::string_view> keys;  // some are printed twice
  for (const auto& [key, value] : details.attributes) {
    if (keys.insert(key).second) attributes.mutableMembers().emplace_back(key, value);
  }
  return attributes;
}

void addArguments(Value& result, const Request& request, const OpenStage& stage, NodeId parameter) {
  const auto calls = callGraphOf(request, stage);
  setLinks(result, "arguments", calls->bindingsTo(parameter), [&](const CallGraph::Binding& binding) {
    const NodeId argument = stage.dump().operand(binding.site, binding.slot);
    Value value = argument == kNone ? locationValue(stage, binding.site) : namedNode(stage, argument);
    if (argument == kNone) {
      const std::string_view constant = stage.traits().constants(binding.site)[binding.slot].text();
      value.set("kind", constant.empty() ? "undefined" : "constant");
      value.set("operand", constant.empty() ? "?" : shortened(constant, 200));
    }
    return value.set("via", locationValue(stage, binding.site));
  });
}

void addGraph(Value& result, const OpenStage& stage, GraphId graph) {
  const Dump& dump = stage.dump();
  setNodes(result, "parameters", stage, dump.parameters(graph));
  result.set("nodes", dump.body(graph).size());
  const NodeId last = dump.graph(graph).result;
  const NodeId returned = last == kNone ? kNone : dump.operand(last, 0);
  if (returned != kNone) result.set("returns", namedNode(stage, returned));
}

Value description(Request& request) {
  const Cursor cursor = request.cursor();
  if (cursor.nodes.empty()) return Value::list();
  const OpenStage& stage = cursor.stage;
  const NodeId node = cursor.nodes[0];
  const Details details = stage.details(node);

  Value result = namedNode(stage, node);
  addType(result, details.result);
  setText(result, "debug_name", details.debugName);
  setText(result, "full_name", details.fullName);
  result.set("operands", operandsValue(stage, node, details)).set("attributes", attributesValue(details));
  setText(result, "strategy", details.strategy);
  if (details.communication) {
    setText(result, "group", details.communication->group);
    setText(result, "ranks", details.communication->ranks);
    setText(result, "peer", details.communication->peer);
  }

  SourceFiles files(request, stage.path());
  result.set("frames", framesValue(stage, node, files, false));
  if (result["frames"].size() > 0) result.set("source", nearestUserFrame(result["frames"]));

  setGradientLinks(result, "forward", stage, forwardNodesOf(stage.program(), node, request.task));
  setGradientLinks(result, "gradients", stage, gradientNodesOf(stage.program(), node, request.task));
  if (cursor.nodes.size() > 1) setNodes(result, "candidates", stage, cursor.nodes);
  if (stage.dump().role(node) == Role::Parameter) addArguments(result, request, stage, node);
  if (stage.dump().role(node) == Role::Graph) addGraph(result, stage, stage.dump().node(node).graph);
  result.set("uses", usesValue(stage, {&node, 1}).size());

  Value notes = Value::list();
  for (std::string& note : typeNotes(details)) notes.push(std::move(note));
  for (const std::string& note : details.notes) notes.push(note);
  return std::move(result.set("notes", std::move(notes)));
}

}  // namespace

Method describeMethod() {
  return {.name = "describe",
          .summary = "Everything about one node: operands, shapes, formats, attributes, source",
          .arguments = {kPosition, {"brief", Argument::Type::Flag, "short text, as for a hover"}, kSourceMap},
          .result =
              "a node plus {operands, attributes, frames, source, notes, uses}, and where they apply "
              "{format, device_type, device_shape, symbolic, strategy, group, ranks, peer, forward, "
              "gradients, arguments, parameters, candidates}; an empty list between statements",
          .run = description,
          .render = renderDescription};
}

}  // namespace irnav
