#include "queries/symptoms/profile.h"

#include <fmt/format.h>

#include <cmath>

#include "support/paths.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/symptoms/amounts.h"

namespace irnav {
namespace {

bool hasBackwardPass(const ProfileTotals& totals) { return totals.byPhase.contains(Phase::Backward); }

void writeTotals(const ProfileTotals& totals, Page& page) {
  Phrase& line =
      page.line().add(heading(humanTime(totals.steady))).add(" in " + counted(totals.kernels, "kernel"));
  std::vector<std::string> parts;
  for (const Phase phase :
       {Phase::Forward, Phase::Recomputed, Phase::Backward, Phase::Update, Phase::Unknown}) {
    if (!totals.byPhase.contains(phase) || totals.byPhase.size() == 1) continue;
    parts.push_back(fmt::format("{} {}", phase == Phase::Unknown ? "without a node" : nameOf(phase),
                                percentOf(totals.byPhase.at(phase), totals.steady)));
  }
  if (!parts.empty()) line.add(": " + join(parts, ", "));
  if (totals.warmUp > 0)
    page.line().add(
        warning(fmt::format("Slow first calls took {} more, which is left out.", humanTime(totals.warmUp))));
}

void writeKernels(const KernelProfile& profile, size_t mostRows, Page& page) {
  std::vector<const TimedKernel*> kernels;
  for (const TimedKernel& kernel : profile) kernels.push_back(&kernel);
  std::ranges::stable_sort(kernels, std::greater(), &TimedKernel::steady);
  kernels.resize(std::min(kernels.size(), mostRows));
  page.paragraph().add(heading("By kernel"));
  Table table;
  for (const TimedKernel* kernel : kernels) {
    table.row(*kernel, {spellTime(kernel->steady()), spellPercent(kernel->steady(), profile.totals.steady),
                        dimmed(kernel->calls > 0 ? fmt::format("{}×", kernel->calls) : "").alignRight(),
                        spellKernel(*kernel), spellSource(kernel->source), spellCell(kernel->cell),
                        spellPhase(kernel->phase)});
  }
  if (kernels.size() < profile.totals.kernels)
    table.remark(3, spellMore(profile.totals.kernels - kernels.size()));
  table.writeTo(page, 2);
}

void writeSlowFirstCalls(const KernelProfile& profile, size_t mostRows, Page& page) {
  std::vector<const TimedKernel*> slow;
  for (const TimedKernel& kernel : profile) {
    if (kernel.slowFirstCall) slow.push_back(&kernel);
  }
  if (slow.empty()) return;
  std::ranges::stable_sort(slow, std::greater(), &TimedKernel::warmUp);
  page.paragraph().add(heading("Slow first calls"));
  Table table;
  for (const TimedKernel* kernel : std::span(slow).first(std::min(slow.size(), mostRows))) {
    const double first = kernel->slowFirstCall.value_or(0);
    table.row(*kernel,
              {spellTime(first), dimmed("then"), spellTime(first - kernel->warmUp), spellKernel(*kernel),
               spellSource(kernel->source), spellCell(kernel->cell), spellPhase(kernel->phase)});
  }
  if (slow.size() > mostRows) table.remark(3, spellMore(slow.size() - mostRows));
  table.writeTo(page, 2);
}

// A semicolon parts the frames, so none may be inside one.
void writeFoldedStacks(const KernelProfile& profile, Page& page) {
  std::map<std::string, double> stacks;
  for (const TimedKernel& kernel : profile) {
    std::vector<std::string> frames = {
        std::string(kernel.phase == Phase::Unknown ? "no node" : nameOf(kernel.phase))};
    for (const FrameInfo& frame : kernel.callers)
      frames.push_back(
          fmt::format("{} ({}:{})", shortened(frame.text, 80), baseName(frame.path), frame.line));
    frames.push_back(kernel.op.empty() ? kernel.scope : kernel.op);
    for (std::string& frame : frames) std::ranges::replace(frame, ';', ',');
    stacks[join(frames, ";")] += kernel.steady();
    if (kernel.warmUp > 0) stacks["slow first calls;" + join(frames, ";")] += kernel.warmUp;
  }
  for (const auto& [stack, time] : stacks) page.line().add(fmt::format("{} {:.0f}", stack, std::ceil(time)));
}

}  // namespace

void writeText(const KernelProfile& profile, const ProfileArguments& arguments, Page& page) {
  constexpr size_t kUsualRows = 8;
  if (profile.empty()) return;
  if (arguments.format == "folded") return writeFoldedStacks(profile, page);
  const size_t rows = arguments.limit > 0 || !arguments.by.empty() ? limitOf(arguments.limit) : kUsualRows;
  writeTotals(profile.totals, page);
  writeKernels(profile, rows, page);
  if (arguments.by.empty()) {
    const ShareTable shares = {spellTime, profile.totals.steady, rows, hasBackwardPass(profile.totals)};
    shares.write("By line", profile.lines, page);
    shares.write("By Cell", profile.cells, page);
  }
  writeSlowFirstCalls(profile, rows, page);
}

void writeText(const SharedProfile& profile, const ProfileArguments& arguments, Page& page) {
  writeTotals(profile.totals, page);
  const ShareTable shares = {spellTime, profile.totals.steady, SIZE_MAX, hasBackwardPass(profile.totals)};
  shares.write(arguments.by == "cell" ? "By Cell" : "By line",
               std::vector<CostShare>(profile.begin(), profile.end()), page);
}

}  // namespace irnav
