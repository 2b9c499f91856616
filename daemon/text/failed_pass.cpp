#include "text/failed_pass.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/frames.h"
#include "text/spelling.h"
#include "text/words.h"

namespace irnav {
namespace {

std::string headlineOf(const FailedPass& failed) {
  const Mishap& mishap = failed;
  if (mishap.kind == Mishap::Kind::Reproducer)
    return "This is a reproducer: its pipeline failed on this program.";
  const std::string_view verb = mishap.kind == Mishap::Kind::Crashed ? "crashed" : "failed";
  if (!mishap.pass.empty()) return fmt::format("The pass {} {}.", mishap.pass, verb);
  return fmt::format("The compiler {} after {}, and the log does not say in which pass.", verb,
                     failed.stage.name);
}

void writeBlamedNodes(const Explanation& failure, const std::string& op, Page& page) {
  constexpr size_t kMostCandidatesShown = 6;
  const auto writeNode = [&](Phrase& line, const NodeInfo& node) {
    line.add(spellTypedNode(node)).addApart(page.spell(node));
  };
  if (failure.node) {
    writeNode(page.paragraph(*failure.node).add(heading("Failing operation  ")), *failure.node);
    for (const NodeInfo& operand : failure.operands)
      writeNode(page.line(operand).add(dimmed("  operand  ")), operand);
    return;
  }
  const size_t count = failure.candidates.size() + failure.candidates.omitted;
  if (count == 0) {
    if (!op.empty())
      page.paragraph().add(fmt::format("The message blames a {}, which the dump does not show.", op));
    return;
  }
  page.paragraph().add(heading(fmt::format("The failing operation is one of {}", count)));
  if (!failure.candidates[0].source)
    page.lastLine().add(dimmed("  (--mlir-print-debuginfo would tell which)"));
  for (const NodeInfo& node : std::span(failure.candidates).first(std::min(count, kMostCandidatesShown)))
    writeNode(page.line(node).add("  "), node);
  if (count > kMostCandidatesShown) page.line().add("  ").add(spellMore(count - kMostCandidatesShown));
}

void writeHistoryOfBlamed(const std::vector<HistoryRow>& rows, Page& page) {
  constexpr size_t kLastRowsShown = 8;
  constexpr size_t kNodeColumn = 12;
  if (!rows.empty()) page.paragraph().add(heading("Its history"));
  for (size_t at = 0; at < rows.size(); ++at) {
    if (at == 1 && rows.size() > kLastRowsShown + 1) {
      at = rows.size() - kLastRowsShown;
      page.line().add("  ").add(spellMore(at - 1));
    }
    const HistoryRow& row = rows[at];
    Phrase& line = page.line(row).add("  ").add(
        row.match.relation == Relation::Same ? "last" : nameOf(row.match.relation));
    line.padTo(kNodeColumn)
        .add(page.spell(row))
        .add(": ")
        .add(spellTypedNode(row))
        .addApart(dimmed(row.stage.name));
  }
}

}  // namespace

std::string summaryOf(const Mishap& mishap) {
  constexpr size_t kLongestSummary = 160;
  if (mishap.kind == Mishap::Kind::Reproducer)
    return "a reproducer for " + shortened(mishap.pipeline, kLongestSummary);
  // A pass that only holds others fails with them, as its name says already.
  if (mishap.kind == Mishap::Kind::Failed && mishap.message.empty()) return {};
  std::string summary = mishap.kind == Mishap::Kind::Crashed ? "crashed" : "failed";
  if (mishap.kind != Mishap::Kind::Failed)
    summary += mishap.pass.empty() ? " after this dump" : " in " + mishap.pass;
  return mishap.message.empty() ? summary : summary + ": " + shortened(mishap.message, kLongestSummary);
}

void writeFailedPass(const Explanation& failure, const FailedPass& failed, Page& page) {
  constexpr size_t kLongestMessageShown = 400;
  constexpr size_t kLongestNoteShown = 160;
  const Mishap& mishap = failed;
  page.line(failed.stage).add(headlineOf(failed), TokenKind::Error);
  if (!mishap.message.empty())
    page.line(failure.log.value_or(Place())).add(shortened(mishap.message, kLongestMessageShown));
  if (mishap.message.empty() && mishap.kind == Mishap::Kind::Failed)
    page.line().add(dimmed("The message is not here. The compiler wrote it to its standard error."));
  for (const std::string& note : mishap.notes)
    page.line().add(dimmed("  " + shortened(note, kLongestNoteShown)));
  if (const auto& frame = failure.source) {
    page.paragraph(targetOf(*frame)).add(heading(frame->user ? "Your code " : "Nearest source "));
    writeQuotedFrame(*frame, page);
  }
  writeBlamedNodes(failure, failed.op, page);
  writeHistoryOfBlamed(failed.history, page);

  const bool isInput = failed.stage.name.starts_with("before ") || mishap.kind == Mishap::Kind::Reproducer;
  const std::string_view role = mishap.kind == Mishap::Kind::Failed ? "What the pass left  "
                                : isInput                           ? "What the pass was given  "
                                                                    : "The last dump  ";
  page.paragraph(failed.stage).add(heading(role)).add(page.spell(failed.stage));
  if (!mishap.reproducer.empty())
    page.line().add(heading("Reproducer  ")).add(mishap.reproducer, TokenKind::Path);
  if (!mishap.pipeline.empty()) page.line().add(heading("Pipeline  ")).add(mishap.pipeline);
}

}  // namespace irnav
