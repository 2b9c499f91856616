// Code actions: questions whose answer is a page to read, not a place to go.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "frontends/lsp/features.h"
#include "frontends/lsp/run_actions.h"
#include "frontends/lsp/uri.h"
#include "queries/diff.h"
#include "queries/elsewhere.h"
#include "queries/explain.h"
#include "queries/history.h"
#include "queries/show.h"
#include "queries/source.h"
#include "queries/step.h"
#include "support/error.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"

namespace irnav::lsp {
namespace {

void writeFailure(Context& context, const Place& at, Page& page) {
  const ExplainArguments arguments = {.at = at, .map = context.editor.sourceMap};
  if (const auto failure = context.ask(query::explain, arguments)) writeText(*failure, arguments, page);
}

void writeHistory(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::history, {at}), page);
}

template <bool kDown>
void writeTrace(Context& context, const Place& at, Page& page) {
  const TraceArguments arguments = {at, kDown};
  writeText(context.ask(query::trace, arguments), arguments, page);
}

template <auto kQuery>
void writeMatches(Context& context, const Place& at, Page& page) {
  writeText(context.ask(kQuery, {at.withoutColumn()}), page);
}

void writeSource(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::source, {at, context.editor.sourceMap}), page);
}

void writeDiff(Context& context, const Place& at, Page& page) {
  const std::vector<StageInfo> before = context.ask(query::stageBefore, {at});
  if (before.empty()) throw Error("no stage comes before this one that differs from it");
  std::visit([&](const auto& diff) { writeText(diff, page); }, context.ask(query::diff, {before[0], at}));
}

void writeCompactView(Context& context, const Place& at, Page& page) {
  const ShowArguments arguments = {{at}};
  writeText(rowsAtOnce(context, arguments, false), arguments, page);
  if (context.outbox.pending)
    context.tell(Severity::Information,
                 "the source lines are being worked out: ask again in a moment to see them");
}

void writeStages(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::stages, {.at = at, .changed = true, .ends = true}), page);
}

struct Action {
  enum class About : uint8_t { Node, Stage, Failure, Run, Profile, Tensors };
  std::string_view name;
  std::string_view title;
  About about;
  void (*write)(Context& context, const Place& at, Page& page);
  bool jumps = false;  // If all its lines lead to one place, the editor goes there instead of showing them.

  std::string command() const { return fmt::format("irnav.action.{}", name); }
};

using enum Action::About;

constexpr auto kActions = std::to_array<Action>({
    {"explain", "Explain the failure", Failure, writeFailure},
    {"history", "History of this node", Node, writeHistory},
    {"nextChange", "Next stage that changes this node", Node, writeMatches<query::nextChange>, true},
    {"previousChange", "Previous stage that changed this node", Node, writeMatches<query::previousChange>,
     true},
    {"elsewhere", "This node on other ranks and in other runs", Node, writeMatches<query::elsewhere>, true},
    {"trace", "Trace its inputs", Node, writeTrace<false>},
    {"traceDown", "Trace its users", Node, writeTrace<true>},
    {"source", "Python source of this node", Node, writeSource},
    {"diff", "Diff with the stage before", Stage, writeDiff},
    {"show", "Compact view of this stage", Stage, writeCompactView},
    {"stages", "List the stages", Stage, writeStages},
    {"overview", "Overview of this run", Run, writeOverview},
    {"nonfinite", "First NaN or infinity", Tensors, writeNonfinite},
    {"diverge", "First values that differ from the run beside this", Tensors, writeDivergence},
    {"memory", "Peak of memory", Run, writeMemory},
    {"profile", "Where the time goes", Profile, writeProfile},
    {"compilations", "Compilations and their causes", Run, writeCompilations},
    {"opsBySource", "Count nodes by Python line", Run, writeLineCounts},
});

// [path or URI, line, column], from 1. Helix's :lsp-workspace-command gives a relative path.
Place placeFrom(Context& context, const Value& arguments) {
  const std::string& file = arguments.at(0).string();
  if (file.empty()) throw BadRequest("the command takes a dump's path, then a line and a column from 1");
  std::string path = pathOf(file).value_or(pathOnDisk(file));
  if (!stampOf(path) && !file.starts_with('/') && !context.editor.root.empty()) {
    path = absolutePath(joinPath(context.editor.root, file));
  }
  context.requireSaved(path);
  const auto number = [&](size_t at, uint32_t absent) {
    const Value& given = arguments.at(at);
    if (given.isNull()) return absent;
    const int64_t value = parseInteger(given.string()).value_or(given.integer());
    if (value < 1) throw BadRequest("a line or a column must be a whole number that counts from 1");
    return static_cast<uint32_t>(std::min<int64_t>(value, INT32_MAX));
  };
  return {path, number(1, 1), number(2, 0)};
}

// The line, from 0, that leads to `place` or to the nearest above it in its file.
uint32_t lineLeadingTo(const Place& place, const Page& page) {
  uint32_t found = 0;
  uint32_t nearest = 0;
  for (uint32_t at = 0; at < page.lines().size(); ++at) {
    const Place& target = page.lines()[at].target;
    if (target.path != place.path || target.line <= nearest || target.line > place.line) continue;
    found = at;
    nearest = target.line;
  }
  return found;
}

// The text of one match in one line, and without its place, since the editor is there by then.
std::string whatHappened(const Page& page) {
  Phrase text;
  for (const Page::Line& line : page.lines()) {
    Phrase rest;
    for (const auto& [part, kind] : line.spans()) rest.add(kind == TokenKind::Path ? "" : part);
    text.addApart(plain(trim(rest.text())));
  }
  return text.text().substr(text.text().find_first_not_of(": "));
}

std::vector<std::string> linesOfMessage(const Page& page) {
  constexpr size_t kMostLines = 30;
  std::vector<std::string> lines;
  for (const Page::Line& line : std::span(page.lines()).first(std::min(page.lines().size(), kMostLines)))
    lines.push_back(line.text());
  if (page.lines().size() > kMostLines) lines.push_back(spellMore(page.lines().size() - kMostLines).text());
  return lines;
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
  const auto [path, line, column] = context.place(context.document(parameters), parameters["range"]["start"]);
  if (line == 0) return actions;
  const OpenStage stage = context.workspace.open(path, line, context.task);
  const RunHoldings run = holdingsOfRun(context, path);
  for (const Action& action : kActions) {
    if (action.about == Node && stage.dump().nodeAtLine(stage.stageLine(line)) == kNone) continue;
    if (action.about == Failure && !stage.dump().failure() && !run.hasLog) continue;
    if ((action.about == Run && !run.isRun) || (action.about == Profile && !run.hasProfile)) continue;
    if (action.about == Tensors && !run.hasTensors) continue;
    const Value command =
        Value::map({{"title", action.title},
                    {"command", action.command()},
                    {"arguments", Value::list({path, line, column > 0 ? column : Value()})}});
    const Value literal = Value::map({{"title", action.title}, {"command", command}});
    actions.push(context.editor.takesActionLiterals ? literal : command);
  }
  return actions;
}

Value executeCommand(Context& context, const Value& parameters) {
  const std::string& command = parameters["command"].string();
  const auto* action = std::ranges::find(kActions, command, &Action::command);
  if (action == kActions.end()) throw BadRequest(fmt::format("unknown command '{}'", shortened(command, 60)));
  const Place place = placeFrom(context, parameters["arguments"]);
  Page page{std::string(parentPath(place.path))};
  action->write(context, place, page);
  if (page.lines().empty()) {
    context.tell(Severity::Information, fmt::format("{}: nothing found", action->name));
    return {};
  }
  const Place& first = page.lines()[0].target;
  std::vector<std::string> lines = linesOfMessage(page);
  if (action->jumps &&
      std::ranges::all_of(page.lines(), [&](const auto& line) { return line.target == first; })) {
    if (context.editor.showsDocuments) context.tell(Severity::Information, whatHappened(page));
    context.outbox.shown = {context.uri(first.path), context.range(first), std::move(lines)};
    return Value::map({{"uri", context.outbox.shown->uri}});
  }
  const bool listsStages = action->write == writeStages;
  const uint32_t row = listsStages || action->write == writeCompactView ? lineLeadingTo(place, page) : 0;
  const std::string report = context.reports.write(fmt::format("{}-{}", action->name, fileName(place.path)),
                                                   page, listsStages ? place.withoutColumn() : Place());
  const Value cursor = Value::map({{"line", row}, {"character", 0}});
  lines.push_back("The answer is also in " + report);
  context.outbox.shown = {uriOf(report), rangeOf(cursor, cursor), std::move(lines)};
  return Value::map({{"uri", uriOf(report)}});
}

}  // namespace irnav::lsp
