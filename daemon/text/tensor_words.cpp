#include "text/tensor_words.h"

#include <fmt/format.h>

#include <array>

#include "support/text.h"
#include "text/frames.h"
#include "text/spelling.h"

namespace irnav {

std::string_view nameOf(Feed::Kind kind) {
  constexpr std::array kNames = {"unknown", "constant", "weight", "input", "kernel"};
  static_assert(kNames.size() == static_cast<size_t>(Feed::Kind::Kernel) + 1);
  return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(NonfiniteOrigin::Kind kind) {
  constexpr std::array kNames = {"kernel", "mask", "constant", "weight", "input", "upstream"};
  static_assert(kNames.size() == static_cast<size_t>(NonfiniteOrigin::Kind::Upstream) + 1);
  return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(Divergence::Kind kind) {
  constexpr std::array kNames = {"kernel",  "weight",   "input", "constant",
                                 "rewired", "upstream", "added", "drift"};
  static_assert(kNames.size() == static_cast<size_t>(Divergence::Kind::Drift) + 1);
  return kNames[static_cast<size_t>(kind)];
}

std::string spellValue(double value) {
  const bool isPlain = std::abs(value) >= 1000 && std::abs(value) < 1e6;
  std::string text = isPlain ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value == 0 ? 0.0 : value);
  if (text.starts_with(value < 0 ? "-0.000" : "0.000")) text = fmt::format("{:.3g}e-04", value * 1e4);
  const size_t exponent = text.find('e');
  if (exponent == std::string::npos) return text;
  const int64_t power = parseInteger(text.substr(exponent + 2)).value_or(0);
  return fmt::format("{}e{}", text.substr(0, exponent), text[exponent + 1] == '-' ? -power : power);
}

std::string spellSpecials(const ValueRange& range) {
  std::vector<std::string> parts;
  for (const auto& [count, name] :
       {std::pair(range.nans, "NaN"), {range.above, "+inf"}, {range.below, "-inf"}}) {
    if (count > 0) parts.push_back(range.counted ? fmt::format("{} {}", count, name) : name);
  }
  return join(parts, " and ");
}

Phrase spellRange(const ValueRange& range) {
  const auto end = [](const std::optional<double>& value) { return value ? spellValue(*value) : "?"; };
  Phrase phrase;
  if (range.specials().any()) phrase.add(spellSpecials(range), TokenKind::Error);
  if (!phrase.empty() && (range.minimum || range.maximum)) phrase.add(", the rest ");
  if (range.minimum || range.maximum) phrase.add(end(range.minimum), TokenKind::Number);
  if (range.minimum != range.maximum) phrase.add(" to ").add(end(range.maximum), TokenKind::Number);

  if (phrase.empty() && range.norm) phrase.add("norm ").add(spellValue(*range.norm), TokenKind::Number);
  return phrase;
}

Phrase spellTensorType(const std::optional<TensorValues>& values) {
  if (!values) return dimmed("not dumped");
  return Phrase(nameOf(values->type), TokenKind::Type).addWord(spellShape(values->shape));
}

bool isSetting(const OperandValues& operand) {
  return operand.kind == Feed::Kind::Constant && operand.values && !isFloating(operand.values->type) &&
         operand.values->shape == Shape();
}

std::string nameOfFeed(const OperandValues& operand) {
  if (operand.kind == Feed::Kind::Constant) return "a constant";
  if (!operand.from) return "an operand";
  if (operand.kind == Feed::Kind::Kernel) return spellNode(*operand.from).text();
  return fmt::format("the {} {}", nameOf(operand.kind),
                     operand.from->label.empty() ? operand.from->name : operand.from->label);
}

Phrase spellFeed(const OperandValues& operand) {
  if (operand.kind == Feed::Kind::Constant) return dimmed("constant");
  if (!operand.from) return {};
  if (operand.kind == Feed::Kind::Kernel)
    return spellNode(*operand.from).addApart(spellSource(operand.from->source));
  return dimmed(nameOf(operand.kind))
      .addWord({operand.from->label.empty() ? operand.from->name : operand.from->label, TokenKind::Parameter})
      .add(dimmed(operand.updated ? ", once updated" : ""));
}

std::string spellMoment(int64_t step, uint32_t round, std::optional<int64_t> rank) {
  std::string text = fmt::format("Step {}", step);
  if (rank) text += fmt::format(" on rank {}", *rank);
  if (round > 0) text += fmt::format(", in run {} of its graph", round + 1);
  return text;
}

std::string spellSteps(const std::set<int64_t>& steps) {
  if (steps.size() <= 1) return steps.empty() ? "no step" : fmt::format("step {}", *steps.begin());
  const bool hasGaps = *steps.rbegin() - *steps.begin() >= std::ssize(steps);
  return fmt::format("{} {} to {}", hasGaps ? fmt::format("{} steps from", steps.size()) : "steps",
                     *steps.begin(), *steps.rbegin());
}

void writeKernelOrigin(const NodeInfo& kernel, Page& page) {
  if (kernel.source) {
    page.line(kernel.source->found == true ? targetOf(*kernel.source) : Place(kernel))
        .add(kernel.backward ? "in the gradient of " : "at ");
    writeQuotedFrame(*kernel.source, page);
  }
  page.line(kernel)
      .add(page.spell(kernel))
      .add(": ")
      .add(spellNode(kernel))
      .addApart(dimmed(shortened(kernel.scope, 200)));
}

}  // namespace irnav
