#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"
#include "text/tensor_words.h"
#include "text/words.h"

namespace irnav {
namespace {

using DivergenceKind = Divergence::Kind;

Phrase spellDeviation(const Deviation& deviation, bool stands) {
  const TokenKind colour = stands ? TokenKind::Error : TokenKind::Plain;
  switch (deviation.kind) {
    case Deviation::Kind::Unknown:
      return {};
    case Deviation::Kind::Identical:
      return dimmed("equal");
    case Deviation::Kind::Size:
      return {"another size", colour};
    case Deviation::Kind::Specials:
      return {"other NaNs or infinities", colour};
    default:
      return {"off by " + spellValue(deviation.error), colour};
  }
}

Phrase spellBothRanges(const std::optional<TensorValues>& good, const std::optional<TensorValues>& bad) {
  Phrase after = bad ? spellRange(*bad) : Phrase();
  if (!good || !bad || spellRange(*good).text() == after.text()) return after;
  return spellRange(*good).add(dimmed(" → ")).add(after);
}

// A transposed or shuffled tensor keeps all its figures.
bool looksReordered(const DivergentOperand& operand) {
  if (!operand.values || !operand.good.values || operand.deviation.kind != Deviation::Kind::Values)
    return false;
  const ValueRange& good = *operand.good.values;
  const ValueRange& bad = *operand.values;
  const double norm = good.norm.value_or(0);
  return norm > 0 && good.minimum == bad.minimum && good.maximum == bad.maximum &&
         std::abs(bad.norm.value_or(0) - norm) < 1e-10 * norm &&
         std::abs(bad.mean.value_or(0) - good.mean.value_or(0)) < 1e-10 * norm;
}

void writeValuesOfBoth(const DivergentKernel& kernel, Page& page) {
  Table table;
  for (const DivergentOperand& operand : kernel.operands) {
    if (isSetting(operand) && !operand.deviation.isInexact()) continue;
    table.row(operand.from ? Place(*operand.from) : Place(kernel),
              {dimmed(fmt::format("input {}", operand.slot)), spellTensorType(operand.values),
               spellDeviation(operand.deviation, operand.slot == kernel.slot),
               spellBothRanges(operand.good.values, operand.values), spellFeed(operand)});
  }
  table.row(kernel, {dimmed("output"), spellTensorType(kernel.values),
                     spellDeviation(kernel.deviation, kernel.isBeyond),
                     spellBothRanges(kernel.goodValues, kernel.values),
                     dimmed("tolerance " + spellValue(kernel.tolerance))});
  table.writeTo(page, 2);
}

void writeDivergence(const DivergentKernel& kernel, bool withRank, Page& page) {
  constexpr size_t kMostDifferences = 4;
  page.line(kernel)
      .add(heading(spellMoment(kernel.step, kernel.round, withRank ? kernel.rank : std::nullopt) + ": "))
      .add(messageOf(kernel), TokenKind::Error);
  page.line();
  writeKernelOrigin(kernel, page);
  if (kernel.counterpart) {
    page.line(*kernel.counterpart)
        .add(page.spell(*kernel.counterpart))
        .add(": ")
        .add(spellNode(*kernel.counterpart))
        .addApart(spellSource(kernel.counterpart->source))
        .addApart(dimmed(kernel.cause == DivergenceKind::Added ? "is used instead in the good run"
                                                               : "in the good run"));
  }
  writeValuesOfBoth(kernel, page);
  std::vector<std::string> notes;
  if (const DivergentOperand* culprit = kernel.culprit(); culprit != nullptr && looksReordered(*culprit))
    notes.emplace_back(
        "That input has the same range, mean and norm in both runs, so it may be transposed or reordered.");
  if (kernel.cause == DivergenceKind::Kernel || kernel.cause == DivergenceKind::Rewired) {
    std::vector<std::string> differences = spellOut(kernel.differences);
    differences.resize(std::min(differences.size(), kMostDifferences));
    notes.push_back(differences.empty()
                        ? "The two nodes are alike, so the kernel itself differs, or draws random numbers."
                        : fmt::format("In the graph: {}.", join(differences, "; ")));
  }
  if (kernel.cause == DivergenceKind::Drift)
    notes.emplace_back("No single kernel is at fault. --tolerance looks past this.");
  if (!notes.empty()) page.line();
  for (const std::string& note : notes) page.line().add(note);
}

void writeOtherDivergences(const DivergeReport& report, Page& page) {
  constexpr size_t kMostShown = 8;
  if (report.size() + report.omitted <= 1) return;
  page.paragraph().add(heading("Other causes"));
  Table table;
  for (const DivergentKernel& kernel :
       std::span(report).subspan(1, std::min(report.size() - 1, kMostShown))) {
    table.row(kernel,
              {plain(spellMoment(kernel.step, kernel.round, report.ranks > 1 ? kernel.rank : std::nullopt)),
               spellSource(kernel.source).addWord(dimmed(kernel.backward ? "backward" : "")),
               plain(messageOf(kernel))});
  }
  table.writeTo(page, 2);
  const size_t more = report.size() - std::min(report.size(), kMostShown + 1) + report.omitted;
  if (more > 0) page.line().padTo(2).add(spellMore(more));
}

void writeWhatWasCompared(const DivergeReport& report, Page& page) {
  const bool isNews = report.firstInexact && (report.empty() || report[0].step != report.firstInexact->step ||
                                              Place(report[0]) != Place(*report.firstInexact));
  if (isNews && (report.empty() || report[0].cause == DivergenceKind::Drift)) {
    const DivergentKernel& first = *report.firstInexact;
    page.line(first)
        .add(page.spell(first))
        .add(": ")
        .add(spellNode(first))
        .addApart(spellSource(first.source))
        .addApart(plain(fmt::format("is the first that is not equal bit for bit, in step {}", first.step)));
  }
  page.line().add(dimmed(fmt::format(
      "Compared {} in {}{}, and found {} equal bit for bit.{}", counted(report.compared, "kernel call"),
      spellSteps(report.steps), report.ranks > 1 ? fmt::format(" on {} ranks", report.ranks) : "",
      report.identical, report.nextStep ? " Later steps were not read." : "")));
  if (report.unpaired > 0)
    page.line().add(dimmed(
        fmt::format("The good run has no counterpart for {}.", counted(report.unpaired, "kernel call"))));
  if (report.healed > 0)
    page.line().add(dimmed(
        fmt::format("In {}, values part and later kernels agree again.", counted(report.healed, "place"))));
}

}  // namespace

std::string messageOf(const DivergentKernel& kernel) {
  const DivergentOperand* culprit = kernel.culprit();
  const std::string source = culprit == nullptr ? "an operand" : nameOfFeed(*culprit);
  const std::string result = kernel.isBeyond ? fmt::format("{} gives other values", kernel.op)
                                             : fmt::format("{} stays within the tolerance", kernel.op);
  const bool isWhole = std::ranges::all_of(kernel.operands, [](const DivergentOperand& each) {
    return each.deviation.kind != Deviation::Kind::Unknown;
  });
  switch (kernel.cause) {
    case DivergenceKind::Kernel:
      return fmt::format("{} from inputs that agree{}", result,
                         isWhole ? "" : ", as far as they were dumped");
    case DivergenceKind::Added:
      return fmt::format("{} is only in the bad run, and changes the values", kernel.op);
    case DivergenceKind::Rewired:
      if (culprit == nullptr)
        return fmt::format("the graph returns this {}, and the good run another value", kernel.op);
      return fmt::format("{} reads {}, where the good run reads {}", kernel.op, source,
                         nameOfFeed(culprit->good));
    case DivergenceKind::Upstream:
      return fmt::format("{} reads other values from {}, which was not dumped", kernel.op, source);
    case DivergenceKind::Drift:
      return fmt::format("earlier small differences grow past the tolerance in {}", kernel.op);
    default:
      return fmt::format("{} differs, {} {}", source, kernel.isBeyond ? "so" : "though", result);
  }
}

void writeText(const DivergeReport& report, Page& page) {
  if (!report.empty()) {
    writeDivergence(report[0], report.ranks > 1, page);
    writeOtherDivergences(report, page);
    page.line();
  } else if (report.firstInexact) {
    page.line().add(heading(fmt::format("The runs agree within the tolerance. The largest error is {}.",
                                        spellValue(report.largestError))));
  } else {
    page.line().add(heading("The runs agree bit for bit."));
  }
  writeWhatWasCompared(report, page);
}

}  // namespace irnav
