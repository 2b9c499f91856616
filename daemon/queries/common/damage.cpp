#include "queries/common/damage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/gaps.h"
#include "support/landmarks.h"
#include "support/limits.h"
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

// Lines vary in length, unless a window or a mail program has set one for them.
std::string describeWrapping(const Source& text, bool isDamaged) {
  constexpr size_t kWidestWindow = 400;
  constexpr size_t kWidestMail = 80;
  constexpr size_t kLongWord = 12;
  const std::string start = text.read(0, limits::kMiB);
  std::map<std::string_view, size_t> widths;
  size_t widest = 0;
  for (std::string_view rest = start; !rest.empty() && widest <= kWidestWindow;) {
    const std::string_view line = trimRight(takeWholeLine(rest));
    widest = std::max(widest, widths[line] = displayWidth(line));
  }
  const size_t slack = isDamaged && widest <= kWidestMail ? kLongWord : 0;
  // Lines that a loop prints have one width too, but they start alike.
  std::set<std::string_view> starts;
  for (const auto& [line, width] : widths) {
    if (width + slack >= widest) starts.insert(isDamaged ? line : line.substr(0, 4));
  }
  if (widest > kWidestWindow || starts.size() < 4 || (isDamaged && starts.size() * 25 < widths.size()))
    return {};
  return fmt::format("lines seem to be wrapped or cut off at column {}: get the file itself", widest);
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
