#include "frontends/lsp/features.h"
#include "queries/calls.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

Value itemOf(Context& context, const GraphInfo& graph) {
  constexpr int kFunction = 12;
  const Value range = context.range(graph);
  return Value::map({{"name", printable(graph.name.empty() ? graph.text : graph.name)},
                     {"detail", graph.role},
                     {"kind", kFunction},
                     {"uri", context.uri(graph.path)},
                     {"range", range},
                     {"selectionRange", range}});
}

Value callsOf(Context& context, const Value& parameters, Listing<CallEntry> Calls::* side,
              std::string_view end) {
  const Value& item = parameters["item"];
  const Value where = Value::map({{"textDocument", item}, {"position", item["selectionRange"]["start"]}});
  const auto answer = context.ask(query::calls, {context.place(where)});
  Value calls = Value::list();
  if (!answer) return calls;
  std::map<uint32_t, size_t> byLine;  // The answer lists a graph once for each site.
  for (const CallEntry& graph : (*answer).*side) {
    const auto [entry, isNew] = byLine.try_emplace(graph.line, calls.size());
    if (isNew) calls.push(Value().set(end, itemOf(context, graph)).set("fromRanges", Value::list()));
    Value& ranges = calls.mutableItems()[entry->second].mutableMembers().back().second;
    ranges.push(context.range(graph.site));
  }
  return calls;
}

}  // namespace

Value prepareCalls(Context& context, const Value& parameters) {
  const Place place = context.place(parameters);
  const auto calls = place.line == 0 ? std::nullopt : context.ask(query::calls, {place});
  return calls && !calls->graph.name.empty() ? Value::list({itemOf(context, calls->graph)}) : Value();
}

Value incomingCalls(Context& context, const Value& parameters) {
  return callsOf(context, parameters, &Calls::callers, "from");
}

Value outgoingCalls(Context& context, const Value& parameters) {
  return callsOf(context, parameters, &Calls::callees, "to");
}

}  // namespace irnav::lsp
