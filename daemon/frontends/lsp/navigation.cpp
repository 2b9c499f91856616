#include <fmt/format.h>

#include <algorithm>

#include "frontends/lsp/features.h"
#include "support/text.h"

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

Value step(Context& context, const Value& parameters, std::string_view method, std::string_view direction) {
  const Value place = context.place(parameters);
  if (!place.has("line")) return Value::list();
  const Value matches = context.ask(method, place);
  const Value& first = matches.at(0);
  if (first.isNull()) {
    context.tell(Severity::Information, fmt::format("no node is here, or no {} stage differs", direction));
  } else {
    context.tellIfInexact(first);
  }
  return context.locations(matches);
}

}  // namespace

Value definition(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  const Value place = context.place(path, parameters["position"]);
  if (place.isNull()) return Value::list();
  return context.locations(isReport(path) ? Value::list({place}) : context.ask("definition", place));
}

Value references(Context& context, const Value& parameters) {
  const Value place = context.place(parameters);
  if (!place.has("line")) return Value::list();
  const Value uses = context.ask("references", place);
  Value found = Value::list();
  if (parameters["context"]["includeDeclaration"].flag()) {
    found = context.ask("definition", place);
    if (found.size() == 0 && uses.size() > 0) found = context.ask("definition", lineOf(place));
  }
  for (const Value& use : uses.items()) found.push(use);
  return context.locations(found);
}

Value highlights(Context& context, const Value& parameters) {
  constexpr int kRead = 2;
  constexpr int kWrite = 3;
  const std::string path = context.document(parameters);
  Value found = Value::list();
  if (isReport(path)) return found;
  const Value place = context.place(path, parameters["position"]);
  const auto add = [&](const Value& locations, int kind) {
    for (const Value& location : locations.items()) {
      found.push(Value::map({{"range", context.range(location)}, {"kind", kind}}));
    }
  };
  add(context.askQuietly("definition", place), kWrite);
  if (found.size() > 0) add(context.askQuietly("references", place), kRead);
  return found;
}

Value hover(Context& context, const Value& parameters) {
  const std::string path = documentPath(parameters);
  if (const std::string reason = context.whyUnsaved(path); !reason.empty()) {
    return hoverOf(context, printable(reason));
  }
  Value place = context.place(path, parameters["position"]);
  if (!place.has("line")) return {};
  const Value question = Value::map({{"method", "describe"},
                                     {"base", parentPath(place["path"].string())},
                                     {"arguments", context.withSourceMap(place.set("brief", true))}});
  const Value page = context.askQuietly("render", question);
  std::vector<std::string> lines;
  for (const Value& line : page["lines"].items()) lines.push_back(line["text"].string());
  return lines.empty() ? Value() : hoverOf(context, join(lines, "\n"));
}

Value nextStage(Context& context, const Value& parameters) {
  return step(context, parameters, "next_stage", "later");
}

Value previousStage(Context& context, const Value& parameters) {
  return step(context, parameters, "previous_stage", "earlier");
}

}  // namespace irnav::lsp
