#include "queries/explain.h"

#include <fmt/format.h>

#include "queries/common/failure_files.h"
#include "queries/common/source_files.h"

namespace irnav {

std::optional<Explanation> query::explain(Request& request, const ExplainArguments& arguments) {
  const std::optional<OpenStage> found = failedStage(request, arguments.at);
  if (!found) {
    request.warnings.push_back(fmt::format(
        "explain reads the evaluation stack that a compiler dumps when it cannot infer a program's types, "
        "and "
        "none is in or beside {}. It does not explain a pass that failed: 'stages' lists the passes, 'diff' "
        "shows what one changed, and the error is in the compiler's own output",
        arguments.at.path));
    return std::nullopt;
  }
  const OpenStage& stage = *found;
  const Program program = stage.program();
  const Failure failure = stage.dump().failure().value_or(Failure());
  const std::vector<uint32_t> userSteps = userStepsOf(program, failure.stack);
  const auto stepAt = [&](size_t at) {
    StackStep step = {fullNode(stage, failure.stack[at].node), userSteps[at] != kNone && userSteps[at] != at};
    if (step.library) step.source = sourceOf(stage, failure.stack[userSteps[at]].node);
    return step;
  };

  Explanation result = {{}, stage.path(), failure.message, failure.compilerStack};
  for (size_t at = 0; at < failure.stack.size(); ++at) {
    if (result.stack.admits(limits::kResultItems))
      result.stack.emplace_back(stepAt(at)).depth = failure.stack[at].depth;
  }
  result.stack = request.capped(std::move(result.stack));
  SourceFiles files(arguments.map, stage);
  const auto [frame, call] = nearestFrame(program, failure);
  if (frame != nullptr) result.source = files.resolve(*frame);
  if (call != nullptr) result.calledFrom = files.resolve(*call);
  if (failure.stack.empty()) return result;

  const NodeId node = failure.stack.back().node;
  OperandTracer tracer(request, stage);
  result.node = stepAt(failure.stack.size() - 1);
  static_cast<TracedInputs&>(result) = tracer.inputsOf(node);
  if (result.node->branch) result.branches = tracer.branchesOf(node);
  if (const auto outer = enclosureOf(program, failure.stack, result.showsTensor())) {
    EnclosingStep within = {stepAt(outer->step), tracer.inputsOf(failure.stack[outer->step].node)};
    if (outer->isOperator || within.showsTensor()) result.within = std::move(within);
  }
  result.repeats = repeatsIn(program, failure.stack);
  return result;
}

}  // namespace irnav
