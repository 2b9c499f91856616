// Code actions: questions whose answer is a page to read, not a place to go.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "frontends/lsp/features.h"
#include "frontends/lsp/uri.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

Value asIs(Context& /*context*/, const Value& place) { return place; }
Value wholeStage(Context& /*context*/, const Value& place) { return lineOf(place); }
Value withoutIdleStages(Context& /*context*/, const Value& place) {
  return Value::map({{"path", place["path"]}, {"changed", true}, {"ends", true}});
}
Value downstream(Context& /*context*/, const Value& place) { return Value(place).set("down", true); }
Value mapped(Context& context, const Value& place) { return context.withSourceMap(place); }

Value withStageBefore(Context& context, const Value& place) {
  const Value stages = context.ask("stages", Value::map({{"path", place["path"]}, {"quick", true}}));
  const auto newestFirst = stages.items().rbegin();
  const auto end = stages.items().rend();
  auto current = std::find_if(newestFirst, end, [&](const Value& stage) {
    return stage["path"] == place["path"] && stage["line"].integer() <= place["line"].integer();
  });
  const auto before = current == end ? end : std::find_if(std::next(current), end, [&](const Value& stage) {
    const auto shares = [&](std::string_view key) { return stage[key] == (*current)[key]; };
    return !stage["view"].flag() && shares("track") && shares("compilation") && shares("rank");
  });
  if (before == end) throw Error("no stage comes before this one on its track");
  return Value::map({{"from", lineOf(*before)}, {"to", lineOf(*current)}});
}

struct Action {
  enum class About : uint8_t { Node, Stage, Failure };
  std::string_view name;
  std::string_view title;
  About about;
  std::string_view method;
  Value (*arguments)(Context& context, const Value& place);

  std::string command() const { return fmt::format("irnav.action.{}", name); }
};

using enum Action::About;

constexpr auto kActions = std::to_array<Action>({
    {"explain", "Explain the failure", Failure, "explain", mapped},
    {"history", "History of this node", Node, "history", asIs},
    {"trace", "Trace its inputs", Node, "trace", asIs},
    {"traceDown", "Trace its users", Node, "trace", downstream},
    {"source", "Python source of this node", Node, "source", mapped},
    {"diff", "Diff with the stage before", Stage, "diff", withStageBefore},
    {"show", "Compact view of this stage", Stage, "show", wholeStage},
    {"stages", "List the stages", Stage, "stages", withoutIdleStages},
});

// [path or URI, line, column], from 1. Helix's :lsp-workspace-command gives a relative path.
Value placeFrom(Context& context, const Value& arguments) {
  const std::string& file = arguments.at(0).string();
  if (file.empty()) throw BadRequest("the command takes a dump's path, then a line and a column from 1");
  std::string path = pathOf(file).value_or(absolutePath(file));
  if (!stampOf(path) && !file.starts_with('/') && !context.editor.root.empty()) {
    path = absolutePath(joinPath(context.editor.root, file));
  }
  context.requireSaved(path);
  const auto number = [&](size_t at) {
    const Value& given = arguments.at(at);
    const auto parsed = parseInteger(given.string());
    return parsed ? Value(*parsed) : given;
  };
  return Value::map({{"path", path}, {"line", arguments.size() > 1 ? number(1) : 1}, {"column", number(2)}});
}

// Makes each line of a list of stages lead to the node of `place` in that stage.
void followFrom(const Value& place, Value& lines) {
  for (Value& line : lines.mutableItems()) {
    if (!line["location"].has("path")) continue;
    Value target = line["location"];
    line.set("location", target.set("follows", lineOf(place)));
  }
}

// The line, from 0, that leads to `place` or to the nearest above it in its file.
uint32_t lineLeadingTo(const Value& place, const Value& lines) {
  uint32_t found = 0;
  int64_t nearest = 0;
  for (uint32_t at = 0; at < lines.size(); ++at) {
    const Value& location = lines.at(at)["location"];
    const int64_t line = location["line"].integer();
    if (location["path"] != place["path"] || line <= nearest || line > place["line"].integer()) continue;
    found = at;
    nearest = line;
  }
  return found;
}

}  // namespace

Value commandNames() {
  Value names = Value::list();
  for (const Action& action : kActions) names.push(action.command());
  return names;
}

Value codeActions(Context& context, const Value& parameters) {
  Value actions = Value::list();
  // Ours have the empty kind. Zed lists it among all the others; a request on saving does not.
  const Value::List& kinds = parameters["context"]["only"].items();
  if (!kinds.empty() && std::ranges::find(kinds, Value("")) == kinds.end()) return actions;
  const Value place = context.place(context.document(parameters), parameters["range"]["start"]);
  if (!place.has("line")) return actions;
  const auto line = static_cast<uint32_t>(place["line"].integer());
  const OpenStage stage = context.workspace.open(place["path"].string(), line, context.task);
  for (const Action& action : kActions) {
    if (action.about == Node && stage.dump().nodeAtLine(stage.stageLine(line)) == kNone) continue;
    if (action.about == Failure && !stage.dump().failure()) continue;
    const Value command = Value::map({{"title", action.title},
                                      {"command", action.command()},
                                      {"arguments", Value::list({place["path"], line, place["column"]})}});
    actions.push(Value::map({{"title", action.title}, {"command", command}}));
  }
  return actions;
}

Value executeCommand(Context& context, const Value& parameters) {
  const std::string& command = parameters["command"].string();
  const auto* action = std::ranges::find(kActions, command, &Action::command);
  if (action == kActions.end()) throw BadRequest(fmt::format("unknown command '{}'", shortened(command, 60)));
  const Value place = placeFrom(context, parameters["arguments"]);
  const std::string& path = place["path"].string();
  const Value page = context.ask("render", Value::map({{"method", action->method},
                                                       {"arguments", action->arguments(context, place)},
                                                       {"base", parentPath(path)}}));
  if (page["lines"].size() == 0) {
    context.tell(Severity::Information, fmt::format("{}: nothing found", action->method));
    return {};
  }
  Value lines = page["lines"];
  if (action->method == "stages") followFrom(place, lines);
  if (action->method == "stages" || action->method == "show")
    context.outbox.reportLine = lineLeadingTo(place, lines);
  context.outbox.report = context.reports.write(fmt::format("{}-{}", action->name, fileName(path)), lines);
  return Value::map({{"uri", uriOf(context.outbox.report)}});
}

}  // namespace irnav::lsp
