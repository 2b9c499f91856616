#include "queries/common/damage.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/gaps.h"
#include "queries/common/wrapping.h"
#include "support/landmarks.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/paths.h"
#include "support/stray_characters.h"
#include "support/text.h"

namespace irnav {
namespace {

// A cut damages the last statement too, so only what lies above that is damage of another kind.
const Problem* firstGapAboveEnd(const Dump& dump) {
  const uint32_t end = dump.nodeCount() == 0 ? dump.lineCount() : dump.node(dump.nodeCount() - 1).firstLine();
  const Problem* first = nullptr;
  for (const Problem& each : dump.problems()) {
    if (!each.losesNothing && each.line < end && (first == nullptr || each.line < first->line)) first = &each;
  }
  return first;
}

// For a stage without nodes.
std::string describeLostNodes(const OpenStage& stage) {
  const std::string start = stage.source().read(0, limits::kMiB);
  std::string_view rest = start;
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = takeWholeLine(rest);
    const auto isThere = [&](const Landmark& landmark) {
      return landmark.kind == Landmark::Kind::Indented && landmarkIn(line, {&landmark, 1});
    };
    // What a cut has left of the first statement stands in its proper place.
    const bool isCut = isCutShort(stage.dump()) && number > 1 &&
                       landmarkIn(trimLeft(line), stage.reader().landmarks()) == 0U;
    if (isCut || std::ranges::none_of(stage.reader().landmarks(), isThere)) continue;
    return fmt::format("{}:{}: no node was read, though this line seems to hold one: {}",
                       fileName(stage.path()), stage.fileLine(number), quotedLine(line));
  }
  return {};
}

}  // namespace

std::string describeDamage(const Source& text, const ErrorLog& log, const Task& task) {
  const std::string wrapping = describeWrapping(text, log.damage.has_value());
  if (!log.damage) return wrapping.empty() ? wrapping : "the log's " + wrapping;
  LineReader reader(text, task);
  Line line;
  while (reader.next(line) && line.number < log.damage->line) {
  }
  return fmt::format("{}:{}: {}: {}{}{}", fileName(text.path()), text.fileLine(line.number),
                     log.damage->message, quotedLine(line.text), wrapping.empty() ? "" : ". The ", wrapping);
}

bool mayHaveGap(const Dump& dump) { return dump.nodeCount() == 0 || lastGap(dump) != nullptr; }

std::vector<Problem> problemsOf(const OpenStage& stage) {
  const Dump& dump = stage.dump();
  std::vector<Problem> problems = dump.problems();
  const Problem* damage = firstGapAboveEnd(dump);
  if (damage == nullptr || !isCutShort(dump)) return problems;
  std::string& last = problems[lastGap(dump) - dump.problems().data()].message;
  if (const size_t cause = last.rfind(": "); contains(last, "cut short") && cause != std::string::npos) {
    last = fmt::format("{}: its end is missing, or is hidden by the damage from line {} on",
                       last.substr(0, cause), stage.fileLine(damage->line));
  }
  return problems;
}

std::string describeGap(const OpenStage& stage) {
  const Dump& dump = stage.dump();
  const Problem* damage = firstGapAboveEnd(dump);
  const Problem* gap = damage != nullptr ? damage : lastGap(dump);
  if (damage == nullptr && dump.nodeCount() == 0) {
    if (std::string lost = describeLostNodes(stage); !lost.empty()) return lost;
  }
  if (gap == nullptr) return {};
  std::string text = fmt::format("{}:{}: ", fileName(stage.path()), stage.fileLine(gap->line));
  if (damage == nullptr && isCutShort(dump)) return text + gap->message;

  const std::string line = stage.lines(gap->line, gap->line);
  // The message may end with a quote of its own, in which odd characters cannot be seen.
  const std::string ownQuote = ": " + std::string(trim(line).substr(0, 20));
  text += fmt::format("{}: {}", gap->message.substr(0, gap->message.find(ownQuote)), quotedLine(line));
  const auto count = std::ranges::count(dump.problems(), false, &Problem::losesNothing);
  if (count > 1) text += fmt::format(" (and {} more, which `irnav check` lists)", count - 1);
  const std::string wrapping = describeWrapping(stage.source(), true);
  return wrapping.empty() ? text : fmt::format("{}. The {}", text, wrapping);
}

}  // namespace irnav
