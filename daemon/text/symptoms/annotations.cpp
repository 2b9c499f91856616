#include "queries/symptoms/annotations.h"

#include <fmt/format.h>

#include "queries/symptoms/kernel_facts.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/symptoms/amounts.h"
#include "text/symptoms/phrases.h"
#include "text/tensor_words.h"

namespace irnav {
namespace {

// What matters most comes first, since a narrow window cuts the end off.
std::vector<Phrase> cellsOfLine(const Annotation& line) {
  constexpr size_t kMostShapes = 2;
  constexpr size_t kMostNamed = 3;
  Phrase shapes;
  for (const Shape& shape : std::span(line.shapes).first(std::min(line.shapes.size(), kMostShapes)))
    shapes.addWord(spellShape(shape));
  shapes.addWord(dimmed(line.shapes.size() > kMostShapes ? "…" : "")).add(warning(line.doubtful ? "?" : ""));
  Phrase time;
  if (line.microseconds)
    time = spellTime(*line.microseconds).addWord(dimmed(percentOf(line.shareOfTime, 1))).alignRight();
  Phrase bytes;
  if (line.bytesAtPeak > 0) {
    bytes = plain(line.estimated ? "≈" : "").add(spellBytes(static_cast<double>(line.bytesAtPeak)));
    bytes.add(dimmed(" at peak")).alignRight();
  }
  const bool namesAll = line.kernels == line.ops.size() && line.kernels <= kMostNamed;
  Phrase kernels(namesAll ? join(line.ops, " ") : counted(line.kernels, "kernel"), TokenKind::Function);
  kernels.addWord(dimmed(line.backwardKernels > 0 ? fmt::format("+{} backward", line.backwardKernels) : ""));
  return {shapes, time, bytes, kernels};
}

}  // namespace

std::string hintOf(const Annotation& line) {
  Phrase hint;
  for (const Phrase& cell : cellsOfLine(line)) hint.addApart(cell);
  return hint.text();
}

void writeText(const std::vector<Annotation>& lines, Page& page) {
  Table table;
  for (const Annotation& line : lines) {
    std::vector<Phrase> cells = cellsOfLine(line);
    cells.insert(cells.begin(), {spellLine(line), plain(shortened(line.text, 40))});
    table.row(line, std::move(cells));
  }
  table.writeTo(page);
}

std::vector<std::pair<std::string_view, Phrase>> spellFacts(const KernelFacts& facts) {
  std::vector<std::pair<std::string_view, Phrase>> lines;
  if (const auto& values = facts.values)
    lines.emplace_back("values", spellRange(*values).add(dimmed(fmt::format(" in step {}", values->step))));
  if (facts.bytes) {
    lines.emplace_back("memory", Phrase(humanBytes(*facts.bytes), TokenKind::Number)
                                     .add(facts.aliveAtPeak ? ", alive at the peak" : ""));
  }
  if (facts.microseconds) {
    Phrase time(humanTime(*facts.microseconds), TokenKind::Number);
    time.add(facts.calls > 0 ? " in " + counted(facts.calls, "call") : "");
    time.add(fmt::format(", {} of all", percentOf(facts.shareOfTime, 1)));
    if (facts.laterCall) time.add(dimmed("; a usual call takes " + humanTime(*facts.laterCall)));
    lines.emplace_back("time", std::move(time));
  }
  return lines;
}

}  // namespace irnav
