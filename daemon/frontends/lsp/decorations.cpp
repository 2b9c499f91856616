// What an editor draws on a dump without being asked.
#include <algorithm>
#include <array>

#include "frontends/lsp/features.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

struct TokenType {
  std::string_view ours;
  std::string_view theirs;  // standard names, which every theme colours
};

constexpr auto kTokenTypes = std::to_array<TokenType>({
    {"variable", "variable"},
    {"parameter", "parameter"},
    {"function", "function"},
    {"keyword", "keyword"},
    {"type", "type"},
    {"number", "number"},
    {"string", "string"},
    {"constant", "enumMember"},
    {"property", "property"},
    {"namespace", "namespace"},
    {"comment", "comment"},
});

// The arguments of `show` and `tokens` for the request's range.
Value excerptOf(const std::string& path, const Value& range) {
  const auto lineAt = [](const Value& position) {
    return std::clamp<int64_t>(position["line"].integer(), 0, INT32_MAX - 1) + 1;
  };
  const int64_t first = lineAt(range["start"]);
  const int64_t last = lineAt(range["end"]) - (range["end"]["character"].integer() == 0 ? 1 : 0);
  return Value::map({{"path", path}, {"first", first}, {"last", std::max(first, last)}});
}

Value diagnosticOf(Value range, Severity severity, const std::string& message) {
  return Value::map({{"range", std::move(range)},
                     {"severity", static_cast<int>(severity)},
                     {"source", "irnav"},
                     {"message", message}});
}

std::string printableLines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(text), '\n')) lines.push_back(printable(trimRight(line)));
  return join(lines, "\n");
}

Value relatedPlaces(Context& context, const Value& failure) {
  Value related = Value::list();
  const auto add = [&](const Value& place, const std::string& role) {
    if (!place["path"].string().starts_with('/')) return;
    related.push(Value::map(
        {{"location", context.location(place)}, {"message", role + printable(place["text"].string())}}));
  };
  add(failure["source"], "source: ");
  add(failure["receiver"], "whose method this is: ");
  for (const Value& operand : failure["operands"].items()) add(operand, "operand: ");
  for (const Value& step : failure["stack"].items()) {
    if (step["line"] != failure["node"]["line"]) add(step, "called from: ");
  }
  return related;
}

}  // namespace

Value inlayHints(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  const Value rows = context.askQuietly("show", excerptOf(path, parameters["range"]).set("inlays", true));
  Value hints = Value::list();
  for (size_t at = 0; at < rows.size(); ++at) {
    const Value& row = rows.at(at);
    const int64_t line = row["line"].integer();
    const bool sharesLine =
        rows.at(at + 1)["line"] == row["line"] || (at > 0 && rows.at(at - 1)["line"] == row["line"]);
    Value position = context.range(row)["end"];
    for (const Value& inlay : row["inlays"].items()) {
      if (inlay.has("column")) {
        position = context.position(path, line, inlay["column"].integer());
      } else if (!sharesLine) {
        position = context.endOfLine(path, line);
      }
      hints.push(Value::map({{"position", position}, {"label", inlay["text"]}, {"paddingLeft", true}}));
    }
  }
  return hints;
}

Value tokenLegend() {
  Value types = Value::list();
  for (const TokenType& type : kTokenTypes) types.push(type.theirs);
  return Value::map({{"tokenTypes", types}, {"tokenModifiers", Value::list()}});
}

Value semanticTokens(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  const Value tokens = context.ask("tokens", excerptOf(path, parameters["range"]));
  Value data = Value::list();
  int64_t lastLine = 1;
  uint32_t lastStart = 0;
  for (const Value& token : tokens.items()) {
    const auto* type = std::ranges::find(kTokenTypes, token["kind"].string(), &TokenType::ours);
    if (type == kTokenTypes.end()) continue;
    const int64_t line = token["line"].integer();
    const int64_t column = token["column"].integer();
    const uint32_t start = context.character(path, line, column);
    const uint32_t end = context.character(path, line, column + token["length"].integer());
    data.push(line - lastLine).push(line == lastLine ? start - lastStart : start);
    data.push(end - start).push(type - kTokenTypes.begin()).push(0);
    lastLine = line;
    lastStart = start;
  }
  Value result;
  return std::move(result.set("data", std::move(data)));
}

Value diagnostics(Context& context, const std::string& path) {
  if (const std::string reason = context.whyUnsaved(path); !reason.empty()) {
    const Value start = context.position(path, 1, 1);
    return Value::list({diagnosticOf(rangeOf(start, start), Severity::Warning, printable(reason))});
  }
  // Asked about any other dump, `explain` would look for a failure in its folder.
  if (!context.workspace.open(path, INT32_MAX, context.task).dump().failure()) return Value::list();
  const Value failure = context.ask("explain", context.withSourceMap(Value::map({{"path", path}})));
  const Value node = failure["node"].has("path") ? failure["node"] : Value::map({{"path", path}});
  const std::string message = printableLines(failure["message"].string());
  Value diagnostic = diagnosticOf(context.range(node), Severity::Error,
                                  message.empty() ? "the compilation failed here" : message);
  return Value::list({diagnostic.set("relatedInformation", relatedPlaces(context, failure))});
}

}  // namespace irnav::lsp
