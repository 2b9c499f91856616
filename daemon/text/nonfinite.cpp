#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"
#include "text/tensor_words.h"

namespace irnav {
namespace {

using NonfiniteKind = NonfiniteOrigin::Kind;

std::string spellKernelAt(const NodeInfo& kernel) {
  return kernel.source ? fmt::format("{} at {}", kernel.op, spellSource(kernel.source).text()) : kernel.op;
}

std::string whereItGoes(const NonfiniteCause& cause) {
  constexpr size_t kMostNamed = 3;
  if (cause.fate != NonfiniteOrigin::Fate::Spreads) {
    return fmt::format("It reaches no result or weight{}.",
                       cause.absorber ? ", and ends in " + spellKernelAt(*cause.absorber) : "");
  }
  std::vector<std::string> parts;
  if (cause.reached > 0) parts.push_back(counted(cause.reached, "more kernel"));
  if (cause.reachesResult) parts.emplace_back("the graph's result");
  if (!cause.weights.empty()) {
    std::vector<std::string> names = cause.weights;
    if (names.size() > kMostNamed) names.assign({names[0], names[1], "…"});
    parts.push_back(fmt::format("{} ({})", counted(cause.weights.size(), "weight"), join(names, ", ")));
  }
  if (parts.empty()) return {};
  const std::string last = parts.back();
  parts.pop_back();
  return fmt::format("It reaches {}{}{}.{}", join(parts, ", "), parts.empty() ? "" : " and ", last,
                     cause.reachesResult || cause.weights.empty() ? "" : " The loss shows it a step later.");
}

void writeCause(const NonfiniteCause& cause, bool withRank, Page& page) {
  page.line(cause)
      .add(heading(spellMoment(cause.step, cause.round, withRank ? cause.rank : std::nullopt) + ": "))
      .add(messageOf(cause), TokenKind::Error);
  page.line();
  writeKernelOrigin(cause, page);
  Table table;
  for (const NonfiniteOperand& operand : cause.operands) {
    if (isSetting(operand)) continue;
    table.row(operand.from ? Place(*operand.from) : Place(cause),
              {dimmed(fmt::format("input {}", operand.slot)), spellTensorType(operand.values),
               operand.values ? spellRange(*operand.values) : Phrase(), spellFeed(operand)});
    if (operand.earlier)
      table.remark(2, dimmed(fmt::format("{} in step {}", spellRange(*operand.earlier).text(),
                                         cause.earlierStep.value_or(0))));
  }
  const auto isFound = [&](const NonfiniteOperand& operand) {
    return operand.values && operand.values->file == cause.values.file;
  };
  if (std::ranges::none_of(cause.operands, isFound))
    table.row(cause, {dimmed("output"), spellTensorType(cause.values), spellRange(cause.values)});
  table.writeTo(page, 2);
  page.line().padTo(2).add(dimmed(page.spell(cause.values.file).text()));
  if (const std::string text = whereItGoes(cause); !text.empty()) page.paragraph().add(text);
  if (cause.cause == NonfiniteKind::Weight && !cause.earlierStep && cause.slot)
    page.line().add(
        "No earlier step was read. Look at the checkpoint or the initializer, or dump earlier steps.");
  if (cause.cause == NonfiniteKind::Upstream)
    page.line().add(R"(To see where it starts, dump every kernel, with "dump_mode": 0.)");
}

void writeOtherCauses(const NonfiniteReport& report, Page& page) {
  constexpr size_t kMostShown = 8;
  if (report.size() + report.omitted <= 1) return;
  page.paragraph().add(heading("Other starts"));
  Table table;
  for (const NonfiniteCause& cause : std::span(report).subspan(1, std::min(report.size() - 1, kMostShown))) {
    table.row(cause,
              {plain(spellMoment(cause.step, cause.round, report.ranks > 1 ? cause.rank : std::nullopt)),
               spellSource(cause.source), plain(messageOf(cause)),
               dimmed(cause.fate == NonfiniteOrigin::Fate::Spreads ? "" : "absorbed")});
  }
  table.writeTo(page, 2);
  const size_t more = report.size() - std::min(report.size(), kMostShown + 1) + report.omitted;
  if (more > 0) page.line().padTo(2).add(spellMore(more));
}

void writeMasks(const NonfiniteReport& report, Page& page) {
  constexpr size_t kMostShown = 3;
  std::vector<std::string> shown;
  for (const NonfiniteCause& mask : report.masks) {
    const std::string text =
        fmt::format("Taken for a mask: the infinities in {}{}.", spellKernelAt(mask),
                    mask.absorber ? ", which end in " + spellKernelAt(*mask.absorber) : "");
    if (shown.size() == kMostShown || std::ranges::find(shown, text) != shown.end()) continue;
    page.line(mask).add(dimmed(shown.emplace_back(text)));
  }
}

}  // namespace

std::string messageOf(const NonfiniteCause& cause) {
  const std::string values = spellSpecials(cause.values);
  if (cause.kind == NodeKind::Parameter)
    return fmt::format("the {} {} {} {}", nameOf(cause.cause), cause.label,
                       cause.weight ? "ends the step with" : "holds", values);
  const auto operand = std::ranges::find(cause.operands, cause.slot, &NonfiniteOperand::slot);
  const std::string source = operand == cause.operands.end() ? "an operand" : nameOfFeed(*operand);
  const bool isWhole =
      std::ranges::all_of(cause.operands, [](const auto& each) { return each.values.has_value(); });
  switch (cause.cause) {
    case NonfiniteKind::Computed:
      return fmt::format("{} makes {} from finite inputs{}", cause.op, values,
                         isWhole ? "" : ", as far as they were dumped");
    case NonfiniteKind::FromMask:
      return fmt::format("{} makes {} from the infinities of a mask", cause.op, values);
    case NonfiniteKind::Upstream:
      return fmt::format("{} reads {} from a kernel that was not dumped", cause.op, values);
    default:
      return fmt::format("{} holds {}, and {} reads it first", source, values, cause.op);
  }
}

void writeText(const NonfiniteReport& report, Page& page) {
  if (report.empty()) {
    page.line().add(heading(fmt::format("No NaN or infinity{} in {}{}.",
                                        report.masks.empty() ? "" : " but masks", spellSteps(report.steps),
                                        report.unreadable > 0 ? ", as far as it could be read" : "")));
  } else {
    writeCause(report[0], report.ranks > 1, page);
    if (report[0].fate != NonfiniteOrigin::Fate::Spreads &&
        std::ranges::find(report, NonfiniteOrigin::Fate::Spreads, &NonfiniteCause::fate) != report.end())
      page.line().add("It comes first because it is new, and upstream of a start that does spread.");
    writeOtherCauses(report, page);
    page.line();
  }
  writeMasks(report, page);
  page.line().add(dimmed(fmt::format(
      "Read {}{} of {}{} in {}.{}", counted(report.tensors, "tensor"),
      report.bytes > 0 ? fmt::format(" ({})", humanBytes(report.bytes)) : "", spellSteps(report.steps),
      report.ranks > 1 ? fmt::format(" on {} ranks", report.ranks) : "", page.shortPath(report.folder),
      report.nextStep ? fmt::format(" --step {} goes on.", *report.nextStep) : "")));
  if (report.mislabelled > 0)
    page.line().add(dimmed(
        fmt::format("{} of them say Float16 but hold Float32, and were read as that.", report.mislabelled)));
}

}  // namespace irnav
