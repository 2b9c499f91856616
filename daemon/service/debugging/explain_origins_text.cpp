#include "service/debugging/explain_origins_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "service/debugging/trace_steps.h"
#include "support/text.h"

namespace irnav {
namespace {

std::pair<int64_t, int64_t> placeOf(const Value& node) {
  return {node["line"].integer(), node["column"].integer()};
}

// Whether nothing but parameters lie between the network's input and the operand.
bool isUntouchedInput(const Value& operand) {
  return operand["origin"]["input"].flag() &&
         std::ranges::none_of(operand["upstream"].items(), [](const Value& step) { return step.has("op"); });
}

bool saysNothingNew(const Value& tensor) {
  const Value& first = tensor["upstream"].at(0);
  return tensor["upstream"].size() == 1 && !first["input"].flag() && !first["argument_unknown"].flag() &&
         !first.has("constant_at");
}

}  // namespace

void OriginsText::write(const Value& step) {
  std::vector<const Value*> tensors;
  collect(step["receiver"], tensors);
  for (const Value& operand : step["operands"].items()) collect(operand, tensors);
  std::vector<std::string> inputs;
  for (const Value* tensor : tensors) {
    if (isUntouchedInput(*tensor)) inputs.push_back(shapeText((*tensor)["shape"]));
    if (saysNothingNew(*tensor)) continue;
    writeHeading(*tensor);
    writeChain((*tensor)["upstream"]);
  }
  if (inputs.size() < 2 || inputs.size() != tensors.size()) return;
  const std::string last = inputs.back();
  inputs.pop_back();
  page_.line().line().add(
      fmt::format("No operator has touched {} and {}: they are the network's inputs as given.",
                  join(inputs, ", "), last),
      TokenKind::Warning);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the result, whose nesting is bounded
void OriginsText::collect(const Value& operand, std::vector<const Value*>& tensors) {
  if (operand.has("read_from")) collect(operand["read_from"], tensors);
  for (const Value& element : operand["elements"].items()) collect(element, tensors);
  if (operand.has("upstream") && !operand.has("elements") && started_.insert(placeOf(operand)).second)
    tensors.push_back(&operand);
}

void OriginsText::writeHeading(const Value& tensor) {
  const Value& origin = tensor["origin"];
  const bool typed =
      tensor.has("shape") && (!origin.isNull() || !tensor["upstream"].at(0)["first_iteration"].flag());
  const auto add = [&](std::string_view text) -> Page& { return page_.add(text, TokenKind::Heading); };
  page_.line().line(origin);
  add(typed ? tensor["type"].string() + " " + shapeText(tensor["shape"]) : tensor["name"].string());
  const Cell maker = operationCell(origin).addApart(frameCell(origin["source"]));
  if (origin["input"].flag()) {
    add(" came in as the network's input ").add(origin["name"].string(), TokenKind::Parameter);
  } else if (origin["earlier_iteration"].flag()) {
    maker.writeTo(add(" was made in an earlier iteration of the loop by "));
  } else if (origin["in_loop"].flag()) {
    maker.writeTo(add(" was made in a later iteration than the dump shows by "));
  } else if (origin["was"].has("shape") || origin["was"].has("type")) {
    maker.writeTo(add(" was made by "));
  } else {
    add(" comes from");
  }
}

void OriginsText::writeChain(const Value& chain) {
  constexpr size_t kIndent = 2;
  constexpr size_t kWorthRepeating = 2;
  std::vector<Hash> tails(chain.size() + 1);
  for (size_t at = chain.size(); at-- > 0;) {
    const auto [line, column] = placeOf(chain.at(at));
    tails[at] = mix(tails[at + 1], line, column);
  }
  Table table;
  for (size_t at = 0; at < chain.size(); ++at) {
    const Value& step = chain.at(at);
    addStep(table, step, "● ", chain.at(at == 0 ? 0 : at - 1));
    if (shown_.insert(tails[at]).second || chain.size() - at - 1 <= kWorthRepeating) continue;
    table.remark(1, dimmed("… as above"));
    break;
  }
  table.writeTo(page_, kIndent);
}

}  // namespace irnav
