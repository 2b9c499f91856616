#include "frontends/lsp/features.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

Value itemOf(Context& context, const Value& graph) {
  constexpr int kFunction = 12;
  const Value range = context.range(graph);
  return Value::map({{"name", printable(graph[graph.has("name") ? "name" : "text"].string())},
                     {"detail", graph["role"].string()},
                     {"kind", kFunction},
                     {"uri", context.uri(graph["path"].string())},
                     {"range", range},
                     {"selectionRange", range}});
}

Value callsOf(Context& context, const Value& parameters, std::string_view side, std::string_view end) {
  const Value& item = parameters["item"];
  const Value answer = context.ask(
      "calls",
      context.place(Value::map({{"textDocument", item}, {"position", item["selectionRange"]["start"]}})));
  Value calls = Value::list();
  std::map<int64_t, size_t> byLine;  // the service lists a graph once for each site
  for (const Value& graph : answer[side].items()) {
    const auto [entry, isNew] = byLine.try_emplace(graph["line"].integer(), calls.size());
    if (isNew) calls.push(Value().set(end, itemOf(context, graph)).set("fromRanges", Value::list()));
    Value& ranges = calls.mutableItems()[entry->second].mutableMembers().back().second;
    ranges.push(context.range(graph["site"]));
  }
  return calls;
}

}  // namespace

Value prepareCalls(Context& context, const Value& parameters) {
  const Value place = context.place(parameters);
  if (!place.has("line")) return {};
  const Value graph = context.ask("calls", place)["graph"];
  return graph.has("name") ? Value::list({itemOf(context, graph)}) : Value();
}

Value incomingCalls(Context& context, const Value& parameters) {
  return callsOf(context, parameters, "callers", "from");
}

Value outgoingCalls(Context& context, const Value& parameters) {
  return callsOf(context, parameters, "callees", "to");
}

}  // namespace irnav::lsp
