#include "queries/explain.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/failed_pass.h"
#include "text/findings.h"
#include "text/frames.h"
#include "text/origins.h"
#include "text/spelling.h"

namespace irnav {
namespace {

void writeMessage(std::string_view message, bool all, Page& page) {
  constexpr size_t kMostLines = 24;
  const auto lines = split(trim(message), '\n');
  const size_t shown = all ? lines.size() : std::min(lines.size(), kMostLines);
  if (lines.empty()) page.line().add(dimmed("This dump holds no error text; it is in the run's log."));
  for (size_t at = 0; at < shown; ++at)
    page.line().add(shortened(trimRight(lines[at]), 2000), at == 0 ? TokenKind::Error : TokenKind::Plain);
  if (shown < lines.size()) page.line().add(dimmed("… " + counted(lines.size() - shown, "more line")));
}

// A tuple whose items are not listed below it shows their types itself.
Phrase operandType(const TracedOperand& operand) {
  const bool hidesItems = !operand.upstream.empty() && !operand.type.shape && !operand.elements;
  return hidesItems ? spellWholeType(operand.type) : spellType(operand.type);
}

Phrase namedOperand(const TracedOperand& operand) {
  if (operand.keyword.empty()) return spellOperand(operand);
  const bool isConstant = operand.kind == NodeKind::Constant;
  return Phrase(shortened(operand.keyword, 40), TokenKind::Property)
      .add("=")
      .add(isConstant ? Phrase(shortened(operand.literal, 56), TokenKind::Constant) : spellOperand(operand));
}

// Where an operand that holds no tensor came from.
Phrase madeBy(const TracedOperand& operand) {
  if (!operand.origin) return {};
  const UpstreamStep& origin = *operand.origin;
  Phrase what;
  if (origin.constantAt) {
    what = Phrase(shortened(operand.literal, 56), TokenKind::Constant)
               .add(dimmed(fmt::format(", passed at line {}", origin.line)));
  } else if (origin.input) {
    what = dimmed("the network's input ").add(origin.name, TokenKind::Parameter);
  } else if (origin.line != operand.line) {
    what = dimmed("made by ").add(spellNode(origin)).add(dimmed(fmt::format(" at line {}", origin.line)));
  }
  return what.addApart(spellSource(origin.source));
}

void addOperandRows(Table& table, const std::vector<TracedOperand>& operands, const std::string& indent) {
  constexpr size_t kMostOperands = 16;
  for (const TracedOperand& operand : std::span(operands).first(std::min(operands.size(), kMostOperands))) {
    if (operand.ordering) continue;
    Phrase remark = dimmed(operand.untraced ? "not traced: there are too many" : "");
    if (const auto& tensor = operand.readFrom) {
      remark.add(dimmed(shortened(tensor->attribute.value_or(""), 40) + " of "));
      remark.add(spellOperand(*tensor)).addApart(spellType(tensor->type));
    }
    if (remark.empty() && operand.upstream.empty()) remark = madeBy(operand);
    table.row(operand, {plain(indent).add(namedOperand(operand)), operandType(operand), remark});
    if (operand.elements) addOperandRows(table, *operand.elements, indent + "  ");
  }
  if (operands.size() > kMostOperands)
    table.remark(0, plain(indent).add(spellMore(operands.size() - kMostOperands)));
}

void writeStepWithInputs(std::string_view title, const NodeInfo& node, const TracedInputs& inputs,
                         Page& page) {
  page.paragraph(node).add(heading(title)).addWord(page.spell(node));
  page.line(node).add("  ").add(
      spellNode(node).addApart(spellSource(node.source)).addApart({node.scope, TokenKind::Namespace}));
  Table table;
  if (const auto& receiver = inputs.receiver)
    table.row(*receiver, {spellOperand(*receiver), operandType(*receiver), dimmed("whose method this is")});
  const auto isConstant = [](const Operand& operand) { return operand.kind == NodeKind::Constant; };
  // The label of a lookup already says what its constants do.
  if (node.label.empty() || !std::ranges::all_of(inputs.operands, isConstant))
    addOperandRows(table, inputs.operands, "");
  table.writeTo(page, 4);
  if (inputs.firstIteration)
    page.line().add(warning(
        "  A later iteration of the loop failed. The dump shows only the first, whose types may differ."));
}

void writeBranchResults(const std::vector<BranchResult>& branches, Page& page) {
  page.paragraph().add(branches.empty() ? dimmed("The dump does not hold the branches.")
                                        : heading("What the branches return"));
  Table table;
  for (const BranchResult& branch : branches) {
    const Operand value = branch.value.value_or(Operand());
    const std::optional<FrameInfo>& frame = branch.source ? branch.source : value.source;
    const char* when = branch.when == true ? "if true" : "if false";
    table.row(branch, {spellLine(branch),
                       {branch.when ? when : "", TokenKind::Keyword},
                       spellOperand(value),
                       spellType(value.type),
                       spellSource(frame),
                       plain(frame ? shortened(frame->text, 80) : "")});
  }
  table.writeTo(page, 2);
}

void writeWithoutDump(const Explanation& failure, Page& page) {
  if (const auto& call = failure.calledFrom) {
    page.paragraph(targetOf(*call))
        .add(warning("The log names no line inside the network. Python called it from "));
    writeQuotedFrame(*call, page);
  }
  if (failure.traceback.size() > 1) {
    page.paragraph().add(heading("Traceback")).add(", innermost first");
    framesTable({failure.traceback}, true, page).writeTo(page, 2);
  }
  if (failure.missingDump.empty()) return;
  page.paragraph()
      .add(dimmed("The log refers to "))
      .add(failure.missingDump, TokenKind::Path)
      .add(dimmed("."));
  page.line().add(
      dimmed("With that file beside the log, explain also shows the node and where its operands came from."));
}

void writeSuspects(const Listing<Suspect>& suspects, Page& page) {
  constexpr size_t kMostSuspects = 12;
  const auto shown = std::span(suspects).first(std::min(suspects.size(), kMostSuspects));
  Table table;
  for (const Suspect& suspect : shown) {
    if (const auto& fault = suspect.fault) {
      page.paragraph(suspect).add(heading("It first goes wrong at ")).add(page.spell(suspect));
      page.line(suspect).add("  ").add(messageOf(*fault), TokenKind::Error);
      writeEvidence(*fault, page);
    } else {
      table.row(suspect, {page.spell(suspect),
                          spellTypedNode(suspect),
                          spellSource(suspect.source),
                          {suspect.cell.value_or(""), TokenKind::Namespace}});
      if (suspect.source) table.remark(0, plain("  " + shortened(suspect.source->text, 100)), suspect);
    }
  }
  if (!suspects.empty() && !suspects.front().fault)
    page.paragraph().add(heading(counted(suspects.size(), "node") + " fit the log"));
  if (shown.size() < suspects.size()) table.remark(0, spellMore(suspects.size() - shown.size()));
  table.writeTo(page, 2);
}

Phrase spellStrategy(const Strategy& strategy) {
  std::vector<std::string> cuts;
  for (const Shape& operand : strategy) cuts.push_back(formatShape(operand));
  return {"(" + join(cuts, ", ") + ")", TokenKind::Number};
}

void writeRefusal(const Explanation& failure, const RefusedStrategy& refused, Page& page) {
  if (failure.node) writeStepWithInputs("Refused node", *failure.node, failure, page);
  if (!refused.strategy.empty())
    page.line().add("  ").add(dimmed("strategy ")).add(spellStrategy(refused.strategy));
  writeSuspects(failure.candidates, page);
  writeWithoutDump(failure, page);
  if (failure.node || !failure.candidates.empty()) return;
  page.paragraph().add(
      dimmed("No dump in or under the log's folder has this operator, so its node is not known."));
}

void writeFailedKernel(const Explanation& failure, const FailedKernel& kernel, Page& page) {
  using enum FailedKernel::Evidence;
  if (failure.node) writeStepWithInputs("Failing node", *failure.node, failure, page);
  writeSuspects(failure.candidates, page);
  if (!failure.node && failure.candidates.empty()) writeWithoutDump(failure, page);
  const std::string op = shortened(kernel.op, 60);
  const std::string others = fmt::format("{} {} nodes", kernel.ofOperator, op);
  std::string why = "The log names no kernel. ";
  if (kernel.evidence == Named) {
    why = "The log names this kernel. A line that it quotes for it may be another call's.";
  } else if (kernel.evidence == NoDump) {
    why =
        "With the graphs of this run beside the log, explain finds the node. Run with MS_DEV_SAVE_GRAPHS=1.";
  } else if (kernel.ofOperator == 0) {
    why = fmt::format("The dump has no {}, so it may be of another run.", op);
  } else if (kernel.evidence == NoFit) {
    why = fmt::format("No {} in the dump fits these numbers, so it may be of another run.", op);
  } else if (!failure.node) {
    why += fmt::format("Its numbers fit these of the {}, and nothing tells them apart.", others);
  } else if (kernel.evidence == Numbers) {
    why += fmt::format("Of the {}, only this one fits its numbers.", others);
  } else {
    why += fmt::format("This is the only {}.", op);
  }
  page.paragraph().add(dimmed(why));
}

void writeCycle(const Explanation& failure, Page& page) {
  page.paragraph().add(heading("The cycle")).add(", in which each node uses the next");
  Table table;
  for (const StackStep& step : failure.stack) {
    table.row(step, {spellLine(step), spellNode(step), spellType(step.type), spellSource(step.source),
                     warning(&step == &failure.stack.back() ? "closes it" : "")});
  }
  table.writeTo(page, 2);
  if (failure.node) writeStepWithInputs("Closing node", *failure.node, failure, page);
}

class StackText {
 public:
  StackText(const Explanation& failure, bool all)
      : failure_(failure),
        steps_(failure.stack),
        all_(all),
        hasUserCode_(std::ranges::any_of(steps_, showsUserLine)) {}

  void writeTo(Page& page) {
    size_t at = 0;
    for (const auto [first, length, times] : failure_.repeats.value_or(std::vector<Repeat>())) {
      if (all_ || first + length * times > steps_.size()) break;
      addSteps(at, first);
      for (const StackStep& step : steps_.subspan(first, length)) addRow(step);
      const std::string what =
          length == 1 ? "this step repeats" : fmt::format("these {} steps repeat", length);
      table_.remark(2, warning(fmt::format("↻ {} {} more times", what, times - 1)));
      at = first + length * times;
    }
    addSteps(at, steps_.size());
    page.paragraph().add(heading("Evaluation stack")).add(", outermost first");
    table_.writeTo(page, 2);
  }

 private:
  static bool showsUserLine(const StackStep& step) { return step.source && step.source->user; }
  bool isOwn(size_t at) const { return showsUserLine(steps_[at]) && !steps_[at].library; }

  bool isKept(size_t at) const {
    const StackStep& step = steps_[at];
    if (all_ || at + 1 == steps_.size() || (failure_.within && step.line == failure_.within->line))
      return true;
    const std::optional<FrameInfo> before = at == 0 ? std::nullopt : steps_[at - 1].source;
    if (!hasUserCode_) return at == 0 || (step.source && (!before || step.source->path != before->path));
    // Control flow becomes calls to graphs of its own, all of which quote the same line.
    const bool repeatsLine = step.op == "call" && step.source == before;
    return isOwn(at) && !repeatsLine;
  }

  void addSteps(size_t from, size_t to) {
    while (from < to) {
      size_t end = from;
      while (end < to && !isKept(end) && isOwn(end) == isOwn(from)) ++end;
      if (end - from <= 1) {
        addRow(steps_[from++]);
        continue;
      }
      const char* where = isOwn(from) ? "at the same line" : "inside the framework";
      const auto hasSource = [](const StackStep& step) { return step.source.has_value(); };
      if (std::ranges::none_of(steps_.subspan(from, end - from), hasSource)) where = "without a source line";
      table_.remark(2, dimmed(fmt::format("… {} steps {}", end - from, where)), steps_[from]);
      from = end;
    }
  }

  void addRow(const StackStep& step) {
    const Phrase quote(step.source ? shortened(step.source->text, 80) : "",
                       showsUserLine(step) ? TokenKind::Plain : TokenKind::Comment);
    table_.row(step, {dimmed(fmt::format("#{}", step.depth.value_or(0))), spellLine(step), spellNode(step),
                      spellSource(step.source), quote});
  }

  const Explanation& failure_;
  std::span<const StackStep> steps_;
  bool all_;
  bool hasUserCode_;
  Table table_;
};

}  // namespace

void writeText(const Explanation& failure, const ExplainArguments& arguments, Page& page) {
  if (failure.pass) return writeFailedPass(failure, *failure.pass, page);
  if (failure.stale) {
    page.line(failure.log.value_or(Place{failure.path}))
        .add(warning("This failure is from an earlier run: a later one has used the folder since."));
    page.line();
  }
  if (failure.isCycle)
    page.line().add(
        "A pass made a cycle: " + counted(failure.stack.size(), "node") + " depend on each other.",
        TokenKind::Error);
  if (const auto& refused = failure.refused)
    page.line().add(fmt::format("The compiler refused the strategy of {}{}:", refused->op,
                                refused->name.empty() ? "" : ", which the log calls " + refused->name),
                    TokenKind::Error);
  if (!failure.isCycle || !failure.message.empty()) writeMessage(failure.message, arguments.all, page);
  if (failure.log && failure.log->path != arguments.at.path)
    page.line(*failure.log).add(dimmed("in ")).add(page.spell(*failure.log));
  if (const auto& frame = failure.source) {
    page.paragraph(targetOf(*frame)).add(heading(frame->user ? "Your code " : "Nearest source "));
    writeQuotedFrame(*frame, page);
  }
  if (const auto& frame = failure.nodeSource) {
    page.line(targetOf(*frame))
        .add(warning("That is the call on the stack. The nodes name another use of the same code, "));
    writeQuotedFrame(*frame, page);
  }
  if (failure.refused) return writeRefusal(failure, *failure.refused, page);
  if (failure.kernel) return writeFailedKernel(failure, *failure.kernel, page);
  if (failure.log && failure.log->path == failure.path) return writeWithoutDump(failure, page);
  if (failure.isCycle) return writeCycle(failure, page);
  if (!failure.node) {
    page.paragraph({failure.path})
        .add(page.spell({failure.path}))
        .add(warning(" marks no failing node; it may be cut short."));
    return;
  }
  writeSuspects(failure.candidates, page);
  writeStepWithInputs("Failing node", *failure.node, failure, page);
  if (failure.branches) writeBranchResults(*failure.branches, page);
  OriginsText origins(page);
  origins.write(failure);
  if (const auto& outer = failure.within) {
    writeStepWithInputs("That is inside the implementation of", *outer, *outer, page);
    origins.write(*outer);
  }
  StackText(failure, arguments.all).writeTo(page);
}

}  // namespace irnav
