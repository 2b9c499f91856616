// What an editor marks as wrong in a dump.
#include "frontends/lsp/features.h"
#include "queries/explain.h"
#include "queries/verify.h"
#include "support/text.h"
#include "text/findings.h"
#include "text/spelling.h"

namespace irnav::lsp {
namespace {

Value diagnosticOf(Value range, Severity severity, const std::string& message) {
  return Value::map({{"range", std::move(range)},
                     {"severity", static_cast<int>(severity)},
                     {"source", "irnav"},
                     {"message", message}});
}

std::string printableLines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(text), '\n')) lines.push_back(printable(trimRight(line)));
  return join(lines, "\n");
}

void addRelated(Context& context, const auto& place, const std::string& role, Value& related) {
  if (!place.path.starts_with('/')) return;
  related.push(
      Value::map({{"location", context.location(place)}, {"message", role + printable(place.text)}}));
}

Value relatedPlaces(Context& context, const Explanation& failure) {
  Value related = Value::list();
  const auto add = [&](const auto& place, const std::string& role) {
    addRelated(context, place, role, related);
  };
  for (const Suspect& suspect : failure.candidates) add(suspect, "first goes wrong: ");
  if (failure.source) add(*failure.source, "source: ");
  if (failure.receiver) add(*failure.receiver, "whose method this is: ");
  for (const Operand& operand : failure.operands) add(operand, "operand: ");
  for (const StackStep& step : failure.stack) {
    if (step.line != failure.stack.back().line) add(step, "called from: ");
  }
  return related;
}

Value findingsIn(Context& context, const std::string& path) {
  Value found = Value::list();
  for (const Finding& finding : context.ask(query::verify, {{path}})) {
    Value related = Value::list();
    if (finding.source) addRelated(context, *finding.source, "source: ", related);
    const auto* slice = std::get_if<SliceProblem>(&finding.problem);
    if (slice != nullptr && slice->user)
      addRelated(context, *slice->user, "whose strategy that is: ", related);
    const std::string origin = finding.source ? spellSource(finding.source).text() + ": " : "";
    found.push(diagnosticOf(context.range(finding), Severity::Error, printable(origin + messageOf(finding)))
                   .set("code", ruleOf(finding))
                   .set("relatedInformation", std::move(related)));
  }
  return found;
}

}  // namespace

Value diagnostics(Context& context, const std::string& path) {
  if (const std::string reason = context.whyUnsaved(path); !reason.empty()) {
    const Value start = context.position(path, 1, 1);
    return Value::list({diagnosticOf(rangeOf(start, start), Severity::Warning, printable(reason))});
  }
  const OpenStage stage = context.workspace.open(path, INT32_MAX, context.task);
  if (!stage.dump().failure())
    return stage.reader().hasShapeRules() ? findingsIn(context, path) : Value::list();
  const Explanation failure =
      context.ask(query::explain, {.at = {path}, .map = context.editor.sourceMap}).value_or(Explanation());
  const std::string message = printableLines(failure.message);
  Value diagnostic = diagnosticOf(failure.node ? context.range(*failure.node) : context.range(Place{path}),
                                  Severity::Error, message.empty() ? "the compilation failed here" : message);
  return Value::list({diagnostic.set("relatedInformation", relatedPlaces(context, failure))});
}

}  // namespace irnav::lsp
