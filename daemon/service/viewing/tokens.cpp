// Colours for a screenful of a file that is too large for an editor to parse.
#include <fmt/format.h>

#include <algorithm>

#include "service/viewing/excerpt.h"
#include "service/viewing/viewing_methods.h"

namespace irnav {
namespace {

constexpr uint32_t kLinesAtOnce = 2000;

// The nearest line at or above `line` from which the text reads as it does in the whole file.
uint32_t statementStart(const Dump& dump, uint32_t line) {
  const NodeId after = dump.firstNodeNot([&](const Node& node) { return node.firstLine() <= line; });
  if (after == 0) return 1;
  const Node above = dump.node(after - 1);
  if (above.role == Role::Parameter && above.graph != kNone) {
    const NodeId header = dump.graph(above.graph).header;
    if (header != kNone && dump.node(header).line <= line) return dump.node(header).firstLine();
  }
  return above.firstLine();
}

void addTokens(const OpenStage& stage, uint32_t first, uint32_t last, Value& tokens) {
  const uint32_t farthest = first - std::min(first - 1, kLinesAtOnce);
  const uint32_t start = std::max(statementStart(stage.dump(), first), farthest);
  for (const Token& token : stage.reader().colour(stage.lines(start, last))) {
    const uint32_t line = start + token.line - 1;
    if (line < first) continue;
    tokens.push(Value::map({{"line", stage.fileLine(line)},
                            {"column", token.column},
                            {"length", token.length},
                            {"kind", nameOf(token.kind)}}));
  }
}

Value tokens(Request& request) {
  Value found = Value::list();
  forEachExcerpt(request, [&](const Excerpt& excerpt) {
    for (uint32_t first = excerpt.first; first <= excerpt.last; first += kLinesAtOnce) {
      if (found.size() > limits::kResultItems) return;
      request.task.checkpoint();
      addTokens(excerpt.stage, first, std::min(excerpt.last, first + kLinesAtOnce - 1), found);
    }
  });
  return request.capped(std::move(found));
}

void renderTokens(const Value& result, const Value& arguments, Page& page) {
  for (Value place : result.items()) {
    place.set("path", arguments["path"]);
    page.line(place).addPlace(place).add(
        fmt::format(": {} of length {}", place["kind"].string(), place["length"].integer()));
  }
}

}  // namespace

Method tokensMethod() {
  return {.name = "tokens",
          .summary = "Colours for a range of lines, for editors that cannot parse the whole file",
          .arguments = excerptArguments(),
          .result = "[{line, column, length, kind}]",
          .run = tokens,
          .render = renderTokens,
          .warnsOfGaps = false};
}

}  // namespace irnav
