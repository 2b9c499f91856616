#include "text/origins.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/spelling.h"
#include "text/steps.h"

namespace irnav {
namespace {

// Whether nothing but parameters lie between the network's input and the operand.
bool isUntouchedInput(const TracedOperand& operand) {
  return operand.origin && operand.origin->input &&
         std::ranges::all_of(operand.upstream, [](const UpstreamStep& step) { return step.op.empty(); });
}

bool saysNothingNew(const TracedOperand& tensor) {
  const UpstreamStep& first = tensor.upstream[0];
  return tensor.upstream.size() == 1 && !first.input && !first.argumentUnknown && !first.constantAt;
}

Phrase loopNotes(const UpstreamStep& step) {
  Phrase notes;
  if (step.loopVariable) notes.addApart({"loop variable", TokenKind::Keyword});
  if (step.firstIteration) notes.addApart(warning("as in the first iteration"));
  if (step.startsLoop) notes.addApart({"before the loop", TokenKind::Keyword});
  if (step.oneOf) notes.addApart(dimmed(fmt::format("one of {}", *step.oneOf)));
  if (step.constantAt) notes.addApart(dimmed(fmt::format("a constant at line {}", step.constantAt->line)));
  if (step.argumentUnknown) notes.addApart(warning("the dump does not show what was passed"));
  return notes;
}

}  // namespace

void OriginsText::write(const TracedInputs& inputs) {
  std::vector<const TracedOperand*> tensors;
  if (inputs.receiver) collect(*inputs.receiver, tensors);
  for (const TracedOperand& operand : inputs.operands) collect(operand, tensors);
  std::vector<std::string> untouched;
  for (const TracedOperand* tensor : tensors) {
    if (isUntouchedInput(*tensor)) untouched.push_back(spellShape(tensor->type.shape).text());
    if (saysNothingNew(*tensor)) continue;
    writeHeading(*tensor);
    writeChain(tensor->upstream);
  }
  if (untouched.size() < 2 || untouched.size() != tensors.size()) return;
  const std::string last = untouched.back();
  untouched.pop_back();
  page_.paragraph().add(
      warning(fmt::format("No operator has touched {} and {}: they are the network's inputs as given.",
                          join(untouched, ", "), last)));
}

void OriginsText::collect(const TracedOperand& operand, std::vector<const TracedOperand*>& tensors) {
  if (operand.readFrom) collect(*operand.readFrom, tensors);
  if (operand.elements) {
    for (const TracedOperand& element : *operand.elements) collect(element, tensors);
  } else if (!operand.upstream.empty() && started_.emplace(operand.line, operand.column).second) {
    tensors.push_back(&operand);
  }
}

void OriginsText::writeHeading(const TracedOperand& tensor) {
  const UpstreamStep origin = tensor.origin.value_or(UpstreamStep());
  const bool typed = tensor.type.shape && (tensor.origin || !tensor.upstream[0].firstIteration);
  Phrase& line = page_.paragraph(origin).add(heading(typed ? spellType(tensor.type).text() : tensor.name));
  const Phrase maker = spellOperation(origin).addApart(spellSource(origin.source));
  if (origin.input) {
    line.add(heading(" came in as the network's input ")).add(origin.name, TokenKind::Parameter);
  } else if (origin.weight) {
    line.add(heading(" is the weight ")).add(origin.name, TokenKind::Parameter);
  } else if (origin.earlierIteration) {
    line.add(heading(" was made in an earlier iteration of the loop by ")).add(maker);
  } else if (origin.inLoop) {
    line.add(heading(" was made in a later iteration than the dump shows by ")).add(maker);
  } else if (origin.was && (origin.was->shape || !origin.was->type.empty())) {
    line.add(heading(" was made by ")).add(maker);
  } else {
    line.add(heading(" comes from"));
  }
}

void OriginsText::writeChain(const std::vector<UpstreamStep>& chain) {
  constexpr size_t kWorthRepeating = 2;
  std::vector<Hash> tails(chain.size() + 1);
  for (size_t at = chain.size(); at-- > 0;) tails[at] = mix(tails[at + 1], chain[at].line, chain[at].column);
  Table table;
  for (size_t at = 0; at < chain.size(); ++at) {
    addStep(table, chain[at], "● ", chain[at == 0 ? 0 : at - 1], loopNotes(chain[at]));
    if (shown_.insert(tails[at]).second || chain.size() - at - 1 <= kWorthRepeating) continue;
    table.remark(1, dimmed("… as above"));
    break;
  }
  table.writeTo(page_, 2);
}

}  // namespace irnav
