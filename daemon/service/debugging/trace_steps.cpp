#include "service/debugging/trace_steps.h"

#include <fmt/format.h>

#include <algorithm>

#include "service/debugging/subjects.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

Cell remarksOn(const Value& step, const Value& from) {
  Cell remarks = frameCell(step["source"]);
  if (step["input"].flag()) remarks.addApart({"input", TokenKind::Keyword});
  if (step["weight"].flag()) remarks.addApart(dimmed("weight"));
  if (step.has("via"))
    remarks.addApart(dimmed(fmt::format("passed at line {}", step["via"]["line"].integer())));
  const bool global = step["weight"].flag() || step["input"].flag();
  const std::string graph = "@" + step["graph"].string();
  if (step.has("graph") && step["graph"] != from["graph"] && graph != from["callee"].string() && !global) {
    remarks.addApart(dimmed("in " + shortGraphName(graph)));
  }
  if (step["loop_variable"].flag()) remarks.addApart({"loop variable", TokenKind::Keyword});
  if (step["first_iteration"].flag()) remarks.addApart({"as in the first iteration", TokenKind::Warning});
  if (step["starts_loop"].flag()) remarks.addApart({"before the loop", TokenKind::Keyword});
  if (step.has("one_of")) remarks.addApart(dimmed(fmt::format("one of {}", step["one_of"].integer())));
  if (step.has("constant_at"))
    remarks.addApart(dimmed(fmt::format("a constant at line {}", step["constant_at"]["line"].integer())));
  if (step["argument_unknown"].flag())
    remarks.addApart({"the dump does not show what was passed", TokenKind::Warning});
  if (step["assumed"].flag())
    remarks.addApart({"probably: the branch is not in the dump", TokenKind::Warning});
  std::vector<std::string> lines;
  for (const Value& line : step["also"].items()) lines.push_back(std::to_string(line.integer()));
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());  // parameters share a line
  if (!lines.empty()) {
    remarks.addApart(
        dimmed((lines.size() > 1 ? "also lines " : "also line ") + shortened(join(lines, ", "), 40)));
  }
  return remarks.addApart(dimmed(step["more"].flag() ? "…" : ""));
}

}  // namespace

Value stepValue(const OpenStage& stage, const TraceStep& step) {
  Value value = namedNode(stage, step.node);
  addChanges(value, stage, step.node).set("depth", step.depth);
  if (step.via != kNone) value.set("via", locationValue(stage, step.via));
  if (step.assumed) value.set("assumed", true);
  if (step.cut) value.set("more", true);
  return value;
}

Value chainValue(const OpenStage& stage, const Trace& trace, std::span<const uint32_t> steps, size_t most) {
  Value chain = Value::list();
  const bool cut = steps.size() > most;
  for (const uint32_t step : steps.first(cut ? most - 1 : steps.size()))
    chain.push(stepValue(stage, trace[step]));
  if (!cut) return chain;
  chain.mutableItems().back().set("omitted", steps.size() - most);
  return std::move(chain.push(stepValue(stage, trace[steps.back()])));
}

void addStep(Table& table, const Value& step, const std::string& rail, const Value& from) {
  table.row(step, {lineCell(step), dimmed(rail).add(nodeCell(step)), typeCell(step), changeCell(step),
                   remarksOn(step, from)});
  if (step.has("omitted")) table.remark(1, dimmed("… " + counted(step["omitted"].integer(), "more node")));
}

Table chainTable(const Value& chain) {
  Table table;
  for (size_t at = 0; at < chain.size(); ++at)
    addStep(table, chain.at(at), "● ", chain.at(at == 0 ? 0 : at - 1));
  return table;
}

}  // namespace irnav
