#include "service/stages/diff_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

// "+18 Cast" for each operator, the most frequent first.
void appendCounts(char sign, const Dump& dump, const std::vector<NodeId>& nodes,
                  std::vector<std::string>& parts) {
  std::map<std::string_view, size_t> counts;
  for (const NodeId node : nodes) {
    std::string_view kind = dump.role(node) == Role::Parameter ? "parameter" : "value";
    ++counts[dump.op(node).empty() ? kind : dump.op(node).text()];
  }
  std::vector<std::pair<std::string_view, size_t>> sorted(counts.begin(), counts.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  for (const auto& [op, count] : sorted)
    parts.push_back(fmt::format("{}{} {}", sign, count, shortened(op, 40)));
}

std::string summaryOf(const StagePair& stages) {
  const Diff& diff = stages.diff();
  if (diff.empty()) return {};
  std::vector<NodeId> changed(diff.changed.size());
  std::ranges::transform(diff.changed, changed.begin(), &Diff::Changed::to);
  std::vector<std::string> parts;
  appendCounts('+', stages.to().dump(), diff.added, parts);
  if (diff.graphsAdded > 0) parts.push_back("+" + counted(diff.graphsAdded, "subgraph"));
  appendCounts('-', stages.from().dump(), diff.removed, parts);
  if (diff.graphsRemoved > 0) parts.push_back("-" + counted(diff.graphsRemoved, "subgraph"));
  appendCounts('~', stages.to().dump(), changed, parts);
  return join(parts, ", ");
}

Value placeOf(const OpenStage& stage) {
  return Value::map({{"path", stage.path()}, {"line", stage.firstLine()}});
}

}  // namespace

Value diffValue(Request& request, const StagePair& stages) {
  const Diff& diff = stages.diff();
  const auto listOf = [&](const OpenStage& stage, const std::vector<NodeId>& nodes) {
    Value list = Value::list();
    for (const NodeId node : nodes) list.push(nodeValue(stage, node));
    return request.capped(std::move(list));
  };
  Value changed = Value::list();
  for (const auto& [from, to, what] : diff.changed) {
    const std::vector<std::string_view> names = what.names();
    const std::vector<std::string> details = stages.details({from, to});
    Value change;
    change.set("from", nodeValue(stages.from(), from)).set("to", nodeValue(stages.to(), to));
    change.set("what", Value::List(names.begin(), names.end()));
    change.set("details", Value::List(details.begin(), details.end()));
    changed.push(std::move(change));
  }
  Value result = Value::map(
      {{"from", placeOf(stages.from())}, {"to", placeOf(stages.to())}, {"summary", summaryOf(stages)}});
  result.set("added", listOf(stages.to(), diff.added)).set("removed", listOf(stages.from(), diff.removed));
  return std::move(result.set("changed", request.capped(std::move(changed))));
}

Value linkedLinesValue(const StagePair& stages) {
  std::vector<Link> links;
  for (NodeId node = 0; node < stages.from().dump().nodeCount(); ++node) {
    for (const Link& link : stages.matching().links(node, Direction::Forward)) links.push_back(link);
  }
  std::ranges::stable_sort(links, {}, &Link::kind);
  Value list = Value::list();
  for (const Link& link : links) {
    const Node from = stages.from().dump().node(link.from);
    const Node to = stages.to().dump().node(link.to);
    list.push(Value::list(
        {stages.from().fileLine(from.line), from.column, stages.to().fileLine(to.line), to.column}));
  }
  return list;
}

}  // namespace irnav
