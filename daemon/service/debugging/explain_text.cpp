#include "service/debugging/explain_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "service/debugging/explain_origins_text.h"
#include "service/debugging/frames.h"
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

Cell wholeTypeCell(const Value& operand) {
  const bool composite = operand.has("upstream") && !operand.has("shape") && !operand.has("elements");
  return composite ? Cell(shortened(operand["type_text"].string(), 100), TokenKind::Type) : typeCell(operand);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the result, whose nesting is bounded
void addOperandRows(Table& table, const Value& operands, const std::string& indent) {
  constexpr size_t kMostOperands = 16;
  for (size_t at = 0; at < std::min(operands.size(), kMostOperands); ++at) {
    const Value& operand = operands.at(at);
    if (operand["ordering"].flag()) continue;
    Cell remark = dimmed(operand["untraced"].flag() ? "not traced: there are too many" : "");
    if (const Value& tensor = operand["read_from"]; !tensor.isNull())
      remark.add(shortened(tensor["attribute"].string(), 40) + " of ", TokenKind::Comment)
          .add(operandCell(tensor))
          .addApart(typeCell(tensor));
    table.row(operand, {plain(indent).add(operandCell(operand)), wholeTypeCell(operand), remark});
    addOperandRows(table, operand["elements"], indent + "  ");
  }
  if (operands.size() > kMostOperands)
    table.remark(0, dimmed(fmt::format("{}… {} more", indent, operands.size() - kMostOperands)));
}

// `step` has the node's operands and receiver.
void writeNode(std::string_view title, const Value& node, const Value& step, Page& page) {
  heading(page, title, node).add(" ").addPlace(node);
  page.line(node).add("  ");
  nodeCell(node)
      .addApart(frameCell(node["source"]))
      .addApart({node["scope"].string(), TokenKind::Namespace})
      .writeTo(page);
  Table table;
  if (const Value& receiver = step["receiver"]; !receiver.isNull())
    table.row(receiver, {operandCell(receiver), wholeTypeCell(receiver), dimmed("whose method this is")});
  const auto isConstant = [](const Value& operand) { return operand["kind"].string() == "constant"; };
  // The label of a lookup already says what its constants do.
  if (!node.has("label") || !std::ranges::all_of(step["operands"].items(), isConstant))
    addOperandRows(table, step["operands"], "");
  table.writeTo(page, 2 * kIndent);
  if (!step["first_iteration"].flag()) return;
  page.line().add(
      "  A later iteration of the loop failed. The dump shows only the first, whose types may differ.",
      TokenKind::Warning);
}

void writeBranches(const Value& branches, Page& page) {
  if (branches.size() == 0) {
    page.line().line().add("The dump does not hold the branches.", TokenKind::Comment);
    return;
  }
  heading(page, "What the branches return");
  Table table;
  for (const Value& branch : branches.items()) {
    const Value& value = branch["value"];
    const Value& frame = branch.has("source") ? branch["source"] : value["source"];
    const char* when = branch["when"].flag() ? "if true" : "if false";
    table.row(branch, {lineCell(branch),
                       {branch.has("when") ? when : "", TokenKind::Keyword},
                       operandCell(value),
                       typeCell(value),
                       frameCell(frame),
                       plain(shortened(frame["text"].string(), 80))});
  }
  table.writeTo(page, kIndent);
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
  bool isOwn(size_t at) const { return steps_[at]["source"]["user"].flag() && !steps_[at]["library"].flag(); }

  bool isKept(size_t at) const {
    const Value& step = steps_[at];
    if (all_ || at + 1 == steps_.size() || step["line"] == result_["within"]["line"]) return true;
    if (!ownCode_)
      return at == 0 || (step.has("source") && step["source"]["path"] != steps_[at - 1]["source"]["path"]);
    const bool repeatsLine = at > 0 && isGlue(step) && step["source"] == steps_[at - 1]["source"];
    return isOwn(at) && !repeatsLine;
  }

  // Control flow becomes calls to graphs of its own, all of which quote the same line.
  static bool isGlue(const Value& step) { return step["op"].string() == "call"; }

  void addSteps(size_t from, size_t to) {
    while (from < to) {
      size_t end = from;
      while (end < to && !isKept(end) && isOwn(end) == isOwn(from)) ++end;
      if (end - from > 1) {
        const char* where = isOwn(from) ? "at the same line" : "inside the framework";
        const auto hasSource = [](const Value& step) { return step.has("source"); };
        if (std::ranges::none_of(std::span(steps_).subspan(from, end - from), hasSource))
          where = "without a source line";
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
  if (const Value& call = result["called_from"]; !call.isNull()) {
    page.line(call["found"].flag() ? call : Value())
        .add("That may be another use of the same code. The call on the stack is ", TokenKind::Warning);
    renderQuotedFrame(call, "  ", page);
  }
  if (!result.has("node")) {
    page.line().line(result).addPlace(result).add(" marks no failing node; it may be cut short.",
                                                  TokenKind::Warning);
    return;
  }
  writeNode("Failing node", result["node"], result, page);
  if (result.has("branches")) writeBranches(result["branches"], page);
  OriginsText origins(page);
  origins.write(result);
  if (const Value& outer = result["within"]; !outer.isNull()) {
    writeNode("That is inside the implementation of", outer, outer, page);
    origins.write(outer);
  }
  StackText(result, arguments["all"].flag()).writeTo(page);
}

}  // namespace irnav
