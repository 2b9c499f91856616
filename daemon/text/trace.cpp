#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/steps.h"

namespace irnav {
namespace {

Phrase remarksOn(const FlowStep& step, const FlowStep& from, const Phrase& notes) {
  Phrase remarks = spellSource(step.source);
  if (step.input) remarks.addApart({"input", TokenKind::Keyword});
  if (step.weight) remarks.addApart(dimmed("weight"));
  if (step.via) remarks.addApart(dimmed(fmt::format("passed at line {}", step.via->line)));
  const std::string graph = "@" + step.graph;
  if (!step.graph.empty() && step.graph != from.graph && graph != from.callee && !step.weight && !step.input)
    remarks.addApart(dimmed("in " + shortGraphName(graph)));
  remarks.addApart(notes);
  if (step.assumed) remarks.addApart(warning("probably: the branch is not in the dump"));
  std::vector<uint32_t> lines = step.also;
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());  // Parameters share a line.
  if (!lines.empty()) {
    const std::string numbers = shortened(fmt::to_string(fmt::join(lines, ", ")), 40);
    remarks.addApart(dimmed((lines.size() > 1 ? "also lines " : "also line ") + numbers));
  }
  return remarks.addApart(dimmed(step.more ? "…" : ""));
}

// It is drawn like a commit graph. The largest branch goes straight on and the others step aside, so a chain
// of any length stays in one column.
class TreeText {
 public:
  explicit TreeText(std::span<const TraceRow> steps)
      : steps_(steps), children_(steps.size()), sizes_(steps.size(), 1) {
    for (size_t at = steps.size(); at-- > 0;) {
      const std::optional<size_t> parent = steps[at].parent;
      if (!parent) continue;
      children_[*parent].push_back(at);
      sizes_[*parent] += sizes_[at];
    }
    for (auto& children : children_) std::ranges::reverse(children);
  }

  void writeTo(Table& table) {
    for (size_t first = 0; first < steps_.size() && steps_[first].start;) {
      const FlowStep& start = *steps_[first].start;
      std::vector<size_t> roots = {first};
      for (++first; first < steps_.size() && !steps_[first].parent && !steps_[first].start; ++first)
        roots.push_back(first);
      addStep(table, start, "● ", start);
      writeBranches(table, roots, "", start);
    }
  }

 private:
  // It recurses only into the smaller branches, so it goes at most log n deep.
  void writeBranches(Table& table, std::vector<size_t> branches, const std::string& rail,
                     const FlowStep& origin) {
    for (const FlowStep* from = &origin; !branches.empty();) {
      const size_t main = *std::ranges::max_element(branches, {}, [&](size_t at) { return sizes_[at]; });
      for (const size_t side : branches) {
        if (side == main) continue;
        addStep(table, steps_[side], rail + "├─● ", *from);
        writeBranches(table, children_[side], rail + "│ ", steps_[side]);
      }
      addStep(table, steps_[main], rail + "● ", *from);
      from = &steps_[main];
      branches = children_[main];
    }
  }

  std::span<const TraceRow> steps_;
  std::vector<std::vector<size_t>> children_;
  std::vector<size_t> sizes_;
};

void writeOrigin(const TraceRow& origin, const TraceArguments& arguments, Page& page) {
  const std::string what = arguments.shape ? "The shape " + formatShape(*arguments.shape)
                                           : fmt::format("The size {}", arguments.dim.value_or(0));
  page.line(origin)
      .add(heading(what + (arguments.down ? " is last seen in " : " first appears in ")))
      .add(spellNode(origin))
      .add(" at ")
      .add(page.spell(origin));
  page.line();
  Table route;
  for (size_t at = 0; at < origin.route.size(); ++at)
    addStep(route, origin.route[at], "● ", origin.route[at == 0 ? 0 : at - 1]);
  route.writeTo(page);
  if (!origin.others || origin.others->empty()) return;
  page.paragraph().add(heading("On other paths, in"));
  Table others;
  for (const FlowStep& other : *origin.others) addStep(others, other, "", other);
  if (origin.others->omitted > 0)
    others.remark(1, dimmed("… " + counted(origin.others->omitted, "more node")));
  others.writeTo(page);
}

}  // namespace

void addStep(Table& table, const FlowStep& step, const std::string& rail, const FlowStep& from,
             const Phrase& notes) {
  table.row(step, {spellLine(step), dimmed(rail).add(spellNode(step)), spellType(step.type),
                   spellChange(step), remarksOn(step, from, notes)});
  if (step.skipped) table.remark(1, dimmed("… " + counted(*step.skipped, "more node")));
}

void writeText(const LazyList<TraceRow>& steps, const TraceArguments& arguments, Page& page) {
  constexpr size_t kScreenfuls = 200;
  if (steps.empty()) return;
  if (arguments.dim || arguments.shape) return writeOrigin(steps[0], arguments, page);
  const size_t shown = arguments.limit ? steps.size() : std::min(steps.size(), kScreenfuls);
  Table table;
  const std::vector<TraceRow> rows = steps.slice(0, shown);
  TreeText(rows).writeTo(table);
  if (shown == steps.size() && steps.omitted > 0)
    table.remark(1, dimmed("… " + counted(steps.omitted, "more node")));
  table.writeTo(page);
  if (shown == steps.size()) return;
  page.line().add(dimmed(
      fmt::format("… the nearest {} of {} nodes; --limit shows more, --dim or --shape goes to an origin",
                  shown, steps.size())));
}

}  // namespace irnav
