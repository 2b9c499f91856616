#include "queries/symptoms/memory.h"

#include <fmt/format.h>

#include "readers/runs/file_kinds.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/symptoms/amounts.h"
#include "text/symptoms/memory_curve.h"

namespace irnav {
namespace {

void writePeak(const MemoryReport& report, Page& page) {
  const RanKernel node = report.node.value_or(RanKernel());
  page.line(node)
      .add(heading(report.estimated ? "Estimated peak " : "Peak "))
      .add(humanBytes(report.peak), TokenKind::Error)
      .add(fmt::format(" at kernel {} of {}: ", report.position + 1, report.curve.size()))
      .add(spellKernel(node).addApart(spellSource(node.source)).addApart(spellPhase(node.phase)));
  page.line(report).add(dimmed(report.estimated ? "From the shapes and order of " : "From the plan "));
  page.lastLine().add(page.spell({report.path}));
  std::string rest = fmt::format("Weights and inputs take {} more.", humanBytes(report.outside));
  if (report.reserved) rest += fmt::format(" The planner reserves {}.", humanBytes(*report.reserved));
  if (report.estimated) rest += " Workspaces are not counted.";
  page.line().add(dimmed(rest));
  if (report.unsized > 0)
    page.line().add(
        warning(fmt::format("Left out, for want of a fixed size: {}.", counted(report.unsized, "result"))));
}

void writeLiveTensors(const MemoryReport& report, size_t mostRows, Page& page) {
  const size_t all = report.live.size() + report.live.omitted;
  const size_t shown = std::min(report.live.size(), mostRows);
  page.paragraph().add(heading("Alive at the peak")).add(": " + counted(all, "tensor"));
  Table table;
  for (const LiveTensor& tensor : std::span(report.live).first(shown)) {
    table.row(tensor, {spellBytes(static_cast<double>(tensor.bytes)), spellKernel(tensor),
                       tensor.workspace ? dimmed("workspace") : spellType(tensor.type),
                       spellSource(tensor.source), spellCell(tensor.cell), spellPhase(tensor.phase)});
  }
  if (shown < all) table.remark(1, spellMore(all - shown));
  table.writeTo(page, 2);
}

void writeRecomputation(const MemoryReport& report, Page& page) {
  constexpr size_t kMostCells = 4;
  if (!report.backwardStart) return;
  page.paragraph().add(heading("Recomputation")).add(", estimated");
  if (const auto freed = report.freed) {
    const std::string effect = *freed > 0 ? "has freed " + humanBytes(*freed) : "has freed nothing";
    page.line().add(fmt::format("  Recomputing {} {}. Without it the peak would be {}.",
                                counted(report.recomputedKernels, "kernel"), effect,
                                humanBytes(report.peak + *freed)));
  }
  // Less than this is within the error of the estimate.
  const auto matters = [&](const Saving& saving) { return saving.bytes >= report.peak / 100; };
  const size_t shown = std::min<size_t>(std::ranges::count_if(report.wouldFree, matters), kMostCells);
  Table table;
  for (const Saving& saving : std::span(report.wouldFree).first(shown)) {
    const auto cell = std::ranges::find(report.cells, std::optional(saving.cell), &CostShare::cell);
    table.row(cell == report.cells.end() ? Place() : cell->largest,
              {plain("Recomputing ").add(spellCell(saving.cell)), plain("would free"),
               spellBytes(static_cast<double>(saving.bytes))});
  }
  table.writeTo(page, 2);
  if (shown == 0)
    page.line().add(
        fmt::format("  Recomputing any one {}Cell would not lower the peak.", report.freed ? "more " : ""));
}

void writeOtherGraphs(const std::vector<GraphPeak>& others, Page& page) {
  constexpr size_t kMostGraphs = 4;
  if (others.empty()) return;
  page.paragraph().add(heading("Other graphs"));
  Table table;
  for (const GraphPeak& graph : std::span(others).first(std::min(others.size(), kMostGraphs))) {
    table.row(graph, {spellBytes(static_cast<double>(graph.peak)), page.spell({graph.path}),
                      dimmed(graph.estimated ? "estimated" : "")});
  }
  if (others.size() > kMostGraphs) table.remark(1, spellMore(others.size() - kMostGraphs));
  table.writeTo(page, 2);
}

}  // namespace

void writeText(const MemoryReport& report, const MemoryArguments& arguments, Page& page) {
  constexpr size_t kUsualRows = 6;
  if (arguments.format == "svg") return writeCurveAsSvg(report, page);
  const size_t rows = arguments.limit > 0 ? arguments.limit : kUsualRows;
  writePeak(report, page);
  writeCurve(report, page);
  writeLiveTensors(report, rows, page);
  const ShareTable shares = {spellBytes, static_cast<double>(report.peak), rows};
  shares.write("By line", report.lines, page);
  shares.write("By Cell", report.cells, page);
  writeRecomputation(report, page);
  writeOtherGraphs(report.others, page);
  if (report.estimated && std::ranges::all_of(report.others, &GraphPeak::estimated))
    page.paragraph().add(dimmed(runs::kHowToPlan));
}

}  // namespace irnav
