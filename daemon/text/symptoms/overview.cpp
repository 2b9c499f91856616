#include "queries/symptoms/overview.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/symptoms/amounts.h"
#include "text/symptoms/phrases.h"

namespace irnav {
namespace {

// A path as one word for a shell, whatever it holds.
std::string shellWord(const std::string& path, const Page& page) {
  std::string word(page.shortPath(path));
  if (word.empty() || page.shortPath(joinPath(path, "x")) == "x") return ".";
  if (word[0] == '-') word.insert(0, "./");
  const auto isSafe = [](char c) { return isLetter(c) || isDigit(c) || contains("_-./+,@", {&c, 1}); };
  if (std::ranges::all_of(word, isSafe)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string contentsOfDumps(const DumpSummary& dumps) {
  std::vector<std::string> parts = {counted(dumps.stages, "stage")};
  if (dumps.runs.empty()) {
    if (dumps.ranks > 1) parts.push_back(counted(dumps.ranks, "rank"));
    parts.push_back(counted(dumps.compilations, "compilation"));
    if (dumps.kernelGraphs > 0) parts.push_back(counted(dumps.kernelGraphs, "kernel graph"));
  } else {
    parts.insert(parts.begin(), counted(dumps.runs.size(), "run"));
  }
  parts.push_back(humanBytes(dumps.bytes));
  return join(parts, ", ");
}

void writeHoldings(const Overview& overview, Page& page) {
  constexpr size_t kMostRuns = 12;
  Table table;
  if (const auto& dumps = overview.dumps) {
    table.row(dumps->last.value_or(StageInfo()), {plain("IR"), plain(contentsOfDumps(*dumps))});
    for (const std::string& run : std::span(dumps->runs).first(std::min(dumps->runs.size(), kMostRuns)))
      table.remark(1, page.spell({run}));
    if (dumps->runs.size() > kMostRuns) table.remark(1, spellMore(dumps->runs.size() - kMostRuns));
    if (dumps->last && dumps->runs.empty())
      table.remark(1,
                   dimmed("the last is ")
                       .add(page.spell({dumps->last->path, dumps->last->line > 1 ? dumps->last->line : 0})),
                   *dumps->last);
  }
  for (const TensorDumpSummary& dump :
       std::span(overview.tensors).first(std::min(overview.tensors.size(), kMostRuns))) {
    Phrase what =
        plain(counted(dump.steps, "step") + (dump.ranks > 1 ? " on " + counted(dump.ranks, "rank") : ""));
    table.row({}, {plain(dump.hasOnlyStatistics ? "statistics" : "tensors"),
                   what.add(" in ").add(page.spell({dump.path}))});
  }
  if (const auto& plan = overview.plan)
    table.row(*plan, {plain(plan->plans > 1 ? "memory plans" : "memory plan"),
                      plain("peak " + humanBytes(plan->peak))});
  if (const auto& profile = overview.profile) {
    table.row(*profile, {plain("profile"), plain(fmt::format("{} in {}", humanTime(profile->microseconds),
                                                             counted(profile->kernels, "kernel")))});
  }
  if (!overview.logs.empty())
    table.row(
        overview.logs[0],
        {plain("log"), page.spell({overview.logs[0].path}).addWord(spellMore(overview.logs.size() - 1))});
  page.paragraph().add(heading("It holds"));
  table.writeTo(page, 2);
}

bool hasOneSlowKernel(const Overview& overview) {
  constexpr size_t kEnoughKernels = 10;
  return overview.profile && overview.profile->kernels >= kEnoughKernels &&
         overview.profile->shareOfSlowest > 0.5;
}

void writeTroubles(const Overview& overview, Page& page) {
  constexpr size_t kMostFunctions = 3;
  if (const auto& failure = overview.failure) {
    page.line(*failure)
        .add(failure->stale ? warning("An earlier run failed, and left ")
                            : Phrase("The run failed: ", TokenKind::Error))
        .add(page.spell({failure->path, failure->line > 1 ? failure->line : 0}));
    if (!failure->message.empty()) page.line(*failure).add("  ").add(shortened(failure->message, 200));
  }
  if (const auto& loss = overview.nonfiniteLoss)
    page.line(*loss).add("The loss is NaN or infinite: ", TokenKind::Error).add(page.spell(*loss));
  for (const RepeatedCompilation& each :
       std::span(overview.recompiled).first(std::min(overview.recompiled.size(), kMostFunctions)))
    page.line(each).add(
        warning(fmt::format("{} was compiled {} times.", shortened(each.function, 80), each.times)));
  if (const auto& profile = overview.profile; profile && hasOneSlowKernel(overview)) {
    page.line(*profile).add(
        warning(fmt::format("One kernel takes {} of the time: ", percentOf(profile->shareOfSlowest, 1))));
    page.lastLine().add(shortened(fileName(profile->slowest), 60), TokenKind::Function);
  }
  if (overview.dumps && overview.dumps->leftovers > 0)
    page.line().add(warning(
        fmt::format("An earlier run left {} among the dumps.", counted(overview.dumps->leftovers, "stage"))));
  if (!page.lines().empty()) return;
  const bool isOneRun = !overview.dumps || overview.dumps->runs.empty();
  page.line().add(
      heading(isOneRun ? "At a glance, nothing looks wrong." : "This folder holds several runs."));
}

}  // namespace

std::vector<NextCommand> nextCommands(const Overview& overview, const Page& page) {
  std::vector<NextCommand> next;
  const auto add = [&](const std::string& method, const std::string& words, std::string purpose) {
    next.push_back({method, fmt::format("irnav {} {}", method, words), std::move(purpose)});
  };
  const std::string here = shellWord(overview.path, page);
  const auto& dumps = overview.dumps;
  const std::string dump = dumps ? shellWord(dumps->path, page) : here;
  if (overview.failure && !overview.failure->stale) add("explain", here, "the node and your line");
  if (overview.nonfiniteLoss)
    add("nonfinite", here,
        overview.tensors.empty() ? "how to dump the tensors" : "the first kernel that makes a NaN");
  if (!overview.recompiled.empty()) add("compilations", dump, "the argument that changed");
  if (overview.profile) add("profile", here, "time by kernel, line and Cell");
  if (overview.plan) add("memory", dump, "what is alive at the peak");
  if (!overview.tensors.empty()) {
    if (!overview.nonfiniteLoss) add("nonfinite", here, "whether any tensor has a NaN");
    add("diverge", "GOOD_RUN " + here, "the first values that differ from a good run's");
  }
  if (!dumps) return next;
  if (dumps->runs.size() > 1) {
    const std::string first = shellWord(dumps->runs[0], page);
    add("overview", first, "one run");
    add("diff", first + " " + shellWord(dumps->runs[1], page), "where two runs' graphs part");
    return next;
  }
  if (dumps->ranks > 1) {
    add("verify", dump, "wrong shapes, and ranks that fail to meet");
    add("comm", dump, "what the ranks send, and why");
  }
  if (dumps->stages > 1) add("stages", dump + " --changed", "the passes that change something");
  if (dumps->stages == 1) add("show", dump, "one line for each node");
  if (dumps->kernelGraphs > 0 && !overview.plan) add("memory", dump, "an estimate of the peak");
  if (dumps->kernelGraphs > 0) add("ops", dump + " --by source", "the lines that make most nodes");
  return next;
}

void writeText(const Overview& overview, Page& page) {
  writeTroubles(overview, page);
  writeHoldings(overview, page);
  page.paragraph().add(heading("Next"));
  Table table;
  for (const NextCommand& each : nextCommands(overview, page))
    table.row({}, {{each.command, TokenKind::Function}, dimmed(each.purpose)});
  table.writeTo(page, 2);
}

}  // namespace irnav
