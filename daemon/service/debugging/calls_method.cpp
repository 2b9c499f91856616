#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/call_tree.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/subjects.h"
#include "service/debugging/table.h"
#include "service/results.h"

namespace irnav {
namespace {

Value graphValue(const OpenStage& stage, const CallGraph& calls, GraphId graph) {
  const NodeId header = graph == kNone ? kNone : stage.dump().graph(graph).header;
  if (header == kNone) return {};
  Value value = namedNode(stage, header);
  return setText(value, "role", partPlayedBy(stage.dump(), calls, graph));
}

Value calls(Request& request) {
  const OpenStage stage = oneStage(request);
  const Dump& dump = stage.dump();
  const GraphId graph = graphAskedFor(request, stage);
  const auto calls = callGraphOf(request, stage);
  Value subject = graphValue(stage, *calls, graph);
  if (subject.isNull()) return Value::list();

  const auto listOf = [&](const std::vector<CallLink>& links, bool ofCallers) {
    Value list = Value::list();
    for (const CallLink& link : std::span(links).first(std::min(links.size(), limits::kResultItems))) {
      Value value = graphValue(stage, *calls, ofCallers ? dump.node(link.site).graph : link.graph);
      if (value.isNull()) value = locationValue(stage, link.site);
      value.set("site", locationValue(stage, link.site)).set("called", link.called);
      if (!ofCallers) value.set("depth", link.depth).set("again", link.again);
      if (link.cut) value.set("more", true);
      list.push(std::move(value));
    }
    markCut(request, list, links.size() - list.size());
    return list;
  };
  const auto depth = static_cast<uint32_t>(std::clamp<int64_t>(request["depth"].integer(), 1, INT32_MAX));
  const std::vector<CallLink> tree = callTreeOf(dump, *calls, graph, depth);
  std::vector<CallLink> direct = tree;
  std::erase_if(direct, [](const CallLink& link) { return link.depth > 1; });
  subject = Value::map({{"graph", std::move(subject)}});
  subject.set("callers", listOf(callersOf(dump, *calls, graph), true)).set("callees", listOf(direct, false));
  return std::move(subject.set("tree", listOf(tree, false)));
}

void addLink(Table& table, const Value& link, const std::string& rail, const Value& subject) {
  Cell remarks = dimmed(fmt::format("{} at line {}", link["called"].flag() ? "called" : "passed as a value",
                                    link["site"]["line"].integer()));
  if (link["again"].flag()) {
    remarks.addApart(link["line"] == subject["line"] ? Cell("↻ back to the start", TokenKind::Warning)
                                                     : dimmed("see above"));
  }
  table.row(link.has("depth") ? link : link["site"],
            {lineCell(link),
             dimmed(rail).add(nodeCell(link)),
             {link["role"].string(), TokenKind::Keyword},
             remarks.addApart(dimmed(link["more"].flag() ? "…" : ""))});
}

void renderCalls(const Value& result, const Value& /*arguments*/, Page& page) {
  if (!result.isMap()) return;
  const Value& graph = result["graph"];
  nodeCell(graph).addApart({graph["role"].string(), TokenKind::Keyword}).writeTo(page.line(graph));
  page.add("  ").addPlace(graph);

  Table callers;
  for (const Value& caller : result["callers"].items()) addLink(callers, caller, "", graph);
  page.line().line().add(result["callers"].size() > 0 ? "Callers" : "No callers", TokenKind::Heading);
  callers.writeTo(page, 2);

  Table callees;
  const std::vector<std::string> rails = treeRails(result["tree"]);
  for (size_t at = 0; at < rails.size(); ++at) addLink(callees, result["tree"].at(at), rails[at], graph);
  page.line().line().add(rails.empty() ? "No callees" : "Callees", TokenKind::Heading);
  callees.writeTo(page, 2);
}

}  // namespace

Method callsMethod() {
  return {
      .name = "calls",
      .summary = "A graph's callers and callees, with its loops and branches labelled",
      .arguments = {{"path", Argument::Type::Place, "a place in a graph; without a line, the entry graph",
                     Argument::Need::Positional},
                    {"depth", Argument::Type::Integer,
                     "levels of callees; loops and branches are always unfolded"}},
      .result =
          "{graph, callers, callees, tree}: graphs with `role` (loop head, loop body, loop exit, then, else, "
          "after), `site` and `called`. `tree` goes on depth first, with `depth` and `again`",
      .run = calls,
      .render = renderCalls};
}

}  // namespace irnav
