#include <fmt/format.h>

#include <algorithm>

#include "frontends/lsp/features.h"
#include "queries/definition.h"
#include "queries/describe.h"
#include "queries/references.h"
#include "queries/step.h"
#include "support/text.h"
#include "text/answers.h"

namespace irnav::lsp {
namespace {

// Dump text stays text: the fence is longer than any run of backticks in it.
std::string fenced(const std::string& text) {
  size_t longest = 2;
  size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}text\n{1}\n{0}", std::string(longest + 1, '`'), text);
}

Value hoverOf(const Context& context, const std::string& text) {
  const bool markdown = context.editor.readsMarkdown;
  const Value contents =
      Value::map({{"kind", markdown ? "markdown" : "plaintext"}, {"value", markdown ? fenced(text) : text}});
  return Value::map({{"contents", contents}});
}

Value step(Context& context, const Value& parameters, decltype(&query::nextStage) query,
           std::string_view direction) {
  const Place place = context.place(parameters);
  if (place.line == 0) return Value::list();
  const Listing<MatchInfo> matches = context.ask(query, {place});
  if (matches.empty()) {
    context.tell(Severity::Information, fmt::format("no node is here, or no {} stage differs", direction));
  } else {
    context.tellIfInexact(matches[0]);
  }
  return context.locations(matches);
}

}  // namespace

Value definition(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  const Place place = context.place(path, parameters["position"]);
  if (place.path.empty()) return Value::list();
  if (isReport(path)) return Value::list({context.location(place)});
  return context.locations(context.ask(query::definition, {place}));
}

Value references(Context& context, const Value& parameters) {
  const Place place = context.place(parameters);
  if (place.line == 0) return Value::list();
  const Listing<NameUse> uses = context.ask(query::references, {place});
  Listing<Location> found;
  if (parameters["context"]["includeDeclaration"].flag()) {
    found = context.ask(query::definition, {place});
    if (found.empty() && !uses.empty()) found = context.ask(query::definition, {place.withoutColumn()});
  }
  found.insert(found.end(), uses.begin(), uses.end());
  return context.locations(found);
}

Value highlights(Context& context, const Value& parameters) {
  constexpr int kRead = 2;
  constexpr int kWrite = 3;
  const std::string path = context.document(parameters);
  Value found = Value::list();
  if (isReport(path)) return found;
  const Place place = context.place(path, parameters["position"]);
  const auto add = [&](const auto& locations, int kind) {
    for (const Location& each : locations)
      found.push(Value::map({{"range", context.range(each)}, {"kind", kind}}));
  };
  add(context.ask(query::definition, {place}), kWrite);
  if (found.size() > 0) add(context.ask(query::references, {place}), kRead);
  return found;
}

Value hover(Context& context, const Value& parameters) {
  const std::string path = documentPath(parameters);
  if (const std::string reason = context.whyUnsaved(path); !reason.empty()) {
    return hoverOf(context, printable(reason));
  }
  const DescribeArguments arguments = {context.place(path, parameters["position"]), true,
                                       context.editor.sourceMap};
  const auto node = arguments.at.line == 0 ? std::nullopt : context.ask(query::describe, arguments);
  if (!node) return {};
  Page page{std::string(parentPath(arguments.at.path))};
  writeText(*node, arguments, page);
  return hoverOf(context, std::string(trimRight(page.text())));
}

Value nextStage(Context& context, const Value& parameters) {
  return step(context, parameters, query::nextStage, "later");
}

Value previousStage(Context& context, const Value& parameters) {
  return step(context, parameters, query::previousStage, "earlier");
}

}  // namespace irnav::lsp
