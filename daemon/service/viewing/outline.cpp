// A stage's table of contents. It needs only the skeleton, so it is as cheap as a first definition.
#include <algorithm>

#include "service/results.h"
#include "service/viewing/excerpt.h"
#include "service/viewing/viewing_methods.h"

namespace irnav {
namespace {

std::string_view kindOf(Role role) {
  switch (role) {
    case Role::Graph:
      return "graph";
    case Role::Parameter:
    case Role::Argument:
      return "parameter";
    default:
      return "node";
  }
}

Value symbolValue(const OpenStage& stage, NodeId id, uint32_t depth) {
  const Dump& dump = stage.dump();
  Value symbol = locationValue(stage, id);
  symbol.set("kind", kindOf(dump.role(id)));
  if (!dump.name(id).empty()) symbol.set("name", dump.name(id).text());
  if (!dump.op(id).empty()) symbol.set("op", dump.op(id).text());
  symbol.set("first_line", stage.fileLine(dump.node(id).firstLine()));
  symbol.set("last_line", stage.fileLine(lastLineOf(dump, id)));
  symbol.set("depth", depth);
  return symbol;
}

void addSymbols(const Excerpt& excerpt, bool onlyGraphs, Value& symbols) {
  const Dump& dump = excerpt.stage.dump();
  const std::vector<uint32_t> depths = nestingDepths(dump);
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    if (dump.role(id) == Role::Declaration || (onlyGraphs && dump.role(id) != Role::Graph)) continue;
    if (!excerpt.overlaps(dump.node(id).firstLine(), lastLineOf(dump, id))) continue;
    symbols.push(symbolValue(excerpt.stage, id, depths[id]));
  }
}

// Graphs, statements of several lines, and the text between graphs. Folds nest or are disjoint.
void addFolds(const Excerpt& excerpt, Value& folds) {
  const Dump& dump = excerpt.stage.dump();
  uint32_t lastStart = 0;
  const auto add = [&](uint32_t first, uint32_t last, std::string_view kind) {
    if (last <= first || first == lastStart || !excerpt.overlaps(first, last)) return;
    lastStart = first;
    folds.push(Value::map({{"first_line", excerpt.stage.fileLine(first)},
                           {"last_line", excerpt.stage.fileLine(last)},
                           {"kind", kind}}));
  };
  uint32_t covered = 0;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    add(covered + 1, std::max(node.firstLine(), 1U) - 1, "between");
    add(node.line, lastLineOf(dump, id), node.role == Role::Graph ? "graph" : "node");
    covered = std::max(covered, lastLineOf(dump, id));
  }
  add(covered + 1, dump.lineCount(), "between");
}

Value outline(Request& request) {
  Value symbols = Value::list();
  Value folds = Value::list();
  forEachExcerpt(request, [&](const Excerpt& excerpt) {
    addSymbols(excerpt, request["graphs"].flag(), symbols);
    addFolds(excerpt, folds);
  });
  Value result;
  result.set("symbols", request.capped(std::move(symbols)));
  result.set("folds", request.capped(std::move(folds)));
  return result;
}

void renderOutline(const Value& result, const Value& /*arguments*/, Page& page) {
  const Value::List& symbols = result["symbols"].items();
  const size_t gutter = symbols.empty() ? 0 : std::to_string(symbols.back()["line"].integer()).size();
  for (const Value& symbol : symbols) {
    const std::string number = std::to_string(symbol["line"].integer());
    page.line(symbol).add(std::string(gutter - std::min(gutter, number.size()), ' '));
    page.add(number, TokenKind::Comment);
    page.add(std::string(2 + 2 * static_cast<size_t>(symbol["depth"].integer()), ' ')).addNode(symbol);
  }
}

}  // namespace

Method outlineMethod() {
  std::vector<Argument> arguments = excerptArguments();
  arguments.push_back({"graphs", Argument::Type::Flag, "list only the graphs"});
  return {.name = "outline",
          .summary = "The graphs, parameters and nodes of a dump, and what can be folded",
          .arguments = std::move(arguments),
          .result =
              "{symbols: [location + {kind, name, op, first_line, last_line, depth}], "
              "folds: [{first_line, last_line, kind}]}",
          .run = outline,
          .render = renderOutline,
          .isNegative = [](const Value& result) { return result["symbols"].size() == 0; },
          .warnsOfGaps = false};
}

}  // namespace irnav
