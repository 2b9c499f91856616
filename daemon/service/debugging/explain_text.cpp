#include "service/debugging/explain_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "service/debugging/frames.h"
#include "service/debugging/trace_steps.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kIndent = 2;

Page& heading(Page& page, std::string_view text, const Value& location = {}) {
  return page.line().line(location).add(text, TokenKind::Heading);
}

void writeMessage(const Value& result, bool all, Page& page) {
  constexpr size_t kMostLines = 24;
  const auto lines = split(trim(result["message"].string()), '\n');
  const size_t shown = all ? lines.size() : std::min(lines.size(), kMostLines);
  if (lines.empty())
    page.line().add("This dump holds no error text; it is in the run's log.", TokenKind::Comment);
  for (size_t at = 0; at < shown; ++at) {
    page.line().add(shortened(trimRight(lines[at]), 2000), at == 0 ? TokenKind::Error : TokenKind::Plain);
  }
  if (shown < lines.size())
    page.line().add("… " + counted(lines.size() - shown, "more line"), TokenKind::Comment);
}

void writeNode(std::string_view title, const Value& node, const Value& operands, Page& page) {
  constexpr size_t kMostOperands = 16;
  heading(page, title, node).add(" ").addPlace(node);
  page.line(node).add("  ");
  nodeCell(node)
      .addApart(frameCell(node["source"]))
      .addApart({node["scope"].string(), TokenKind::Namespace})
      .writeTo(page);
  Table table;
  for (size_t at = 0; at < std::min(operands.size(), kMostOperands); ++at) {
    const Value& operand = operands.at(at);
    const bool composite = operand.has("upstream") && !operand.has("shape");
    table.row(operand, {operandCell(operand),
                        composite ? Cell(shortened(operand["type_text"].string(), 100), TokenKind::Type)
                                  : typeCell(operand)});
  }
  if (operands.size() > kMostOperands)
    table.remark(0, dimmed(fmt::format("… {} more", operands.size() - kMostOperands)));
  table.writeTo(page, 2 * kIndent);
}

// Whether nothing but parameters lie between the network's input and the operand.
bool isUntouchedInput(const Value& operand) {
  return operand["origin"]["input"].flag() &&
         std::ranges::none_of(operand["upstream"].items(), [](const Value& step) { return step.has("op"); });
}

void writeOrigins(const Value& operands, Page& page) {
  std::vector<std::string> inputs;
  size_t tensors = 0;
  for (const Value& operand : operands.items()) {
    if (!operand.has("upstream")) continue;
    ++tensors;
    const Value& origin = operand["origin"];
    if (isUntouchedInput(operand)) inputs.push_back(shapeText(operand["shape"]));
    if (operand["upstream"].size() == 1 && !origin["input"].flag()) continue;
    heading(page,
            operand.has("shape") ? operand["type"].string() + " " + shapeText(operand["shape"])
                                 : operand["name"].string(),
            origin);
    if (origin["input"].flag()) {
      page.add(" came in as the network's input ", TokenKind::Heading)
          .add(origin["name"].string(), TokenKind::Parameter);
    } else if (origin["was"].has("shape") || origin["was"].has("type")) {
      operationCell(origin)
          .addApart(frameCell(origin["source"]))
          .writeTo(page.add(" was made by ", TokenKind::Heading));
    } else {
      page.add(" comes from", TokenKind::Heading);
    }
    chainTable(operand["upstream"]).writeTo(page, kIndent);
  }
  if (inputs.size() < 2 || inputs.size() != tensors) return;
  const std::string last = inputs.back();
  inputs.pop_back();
  page.line().line().add(
      fmt::format("No operator has touched {} and {}: they are the network's inputs as given.",
                  join(inputs, ", "), last),
      TokenKind::Warning);
}

class StackText {
 public:
  StackText(const Value& result, bool all) : result_(result), steps_(result["stack"].items()), all_(all) {
    ownCode_ = std::ranges::any_of(steps_, [](const Value& step) { return step["source"]["user"].flag(); });
  }

  void writeTo(Page& page) {
    size_t at = 0;
    for (const Value& repeat : result_["repeats"].items()) {
      const auto first = static_cast<size_t>(repeat["first"].integer());
      const auto length = static_cast<size_t>(repeat["length"].integer());
      const auto times = static_cast<size_t>(repeat["times"].integer());
      if (all_ || first + length * times > steps_.size()) break;
      addSteps(at, first);
      for (size_t step = first; step < first + length; ++step) addRow(steps_[step]);
      const std::string what =
          length == 1 ? "this step repeats" : fmt::format("these {} steps repeat", length);
      table_.remark(2, {fmt::format("↻ {} {} more times", what, times - 1), TokenKind::Warning});
      at = first + length * times;
    }
    addSteps(at, steps_.size());
    heading(page, "Evaluation stack").add(", outermost first");
    table_.writeTo(page, kIndent);
  }

 private:
  bool isOwn(size_t at) const { return steps_[at]["source"]["user"].flag(); }

  bool isKept(size_t at) const {
    const Value& step = steps_[at];
    if (all_ || at + 1 == steps_.size() || step["line"] == result_["within"]["line"]) return true;
    if (!ownCode_)
      return at == 0 || (step.has("source") && step["source"]["path"] != steps_[at - 1]["source"]["path"]);
    const bool repeatsLine = at > 0 && isGlue(step) && step["source"] == steps_[at - 1]["source"];
    return step["source"]["user"].flag() && !repeatsLine;
  }

  // Control flow becomes calls to graphs of its own, all of which quote the same line.
  static bool isGlue(const Value& step) { return step["op"].string() == "call"; }

  void addSteps(size_t from, size_t to) {
    while (from < to) {
      size_t end = from;
      while (end < to && !isKept(end) && isOwn(end) == isOwn(from)) ++end;
      if (end - from > 1) {
        const char* where = isOwn(from) ? "at the same line" : "inside the framework";
        table_.remark(2, dimmed(fmt::format("… {} steps {}", end - from, where)), steps_[from]);
        from = end;
      } else {
        addRow(steps_[from++]);
      }
    }
  }

  void addRow(const Value& step) {
    const Value& frame = step["source"];
    table_.row(step, {dimmed(fmt::format("#{}", step["depth"].integer())),
                      lineCell(step),
                      nodeCell(step),
                      frameCell(frame),
                      {shortened(frame["text"].string(), 80),
                       frame["user"].flag() ? TokenKind::Plain : TokenKind::Comment}});
  }

  const Value& result_;
  const Value::List& steps_;
  bool all_;
  bool ownCode_ = false;
  Table table_;
};

}  // namespace

void renderExplanation(const Value& result, const Value& arguments, Page& page) {
  if (!result.isMap()) return;
  writeMessage(result, arguments["all"].flag(), page);
  if (const Value& frame = result["source"]; !frame.isNull()) {
    heading(page, frame["user"].flag() ? "Your code " : "Nearest source ",
            frame["found"].flag() ? frame : Value());
    renderQuotedFrame(frame, "  ", page);
  }
  if (!result.has("node")) {
    page.line().line(result).addPlace(result).add(" marks no failing node; it may be cut short.",
                                                  TokenKind::Warning);
    return;
  }
  writeNode("Failing node", result["node"], result["operands"], page);
  writeOrigins(result["operands"], page);
  if (const Value& outer = result["within"]; !outer.isNull()) {
    writeNode("That is inside the implementation of", outer, outer["operands"], page);
    writeOrigins(outer["operands"], page);
  }
  StackText(result, arguments["all"].flag()).writeTo(page);
}

}  // namespace irnav
