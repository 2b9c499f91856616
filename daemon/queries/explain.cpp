#include "queries/explain.h"

#include <fmt/format.h>

#include "queries/common/failure_files.h"
#include "queries/common/source_files.h"
#include "queries/parallel_failure.h"
#include "workspace/not_a_dump.h"

namespace irnav {

namespace {

void addCausesBeforeCut(const FailureAfterCut& cut, Explanation& result) {
  if (cut.source && cut.source->user && !(result.source && result.source->user)) {
    result.source = cut.source;
    if (result.node) result.node->source = cut.source;
  }
  for (const Finding& cause : cut.causes) result.candidates.push_back({cause, cause});
}

Explanation explainDump(Request& request, const ExplainArguments& arguments, const OpenStage& stage) {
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
  if (call != nullptr) {
    result.calledFrom = files.resolve(*call);
    result.nodeSource = std::exchange(result.source, result.calledFrom);
  }
  if (failure.stack.empty()) return result;

  const NodeId node = failure.stack.back().node;
  OperandTracer tracer(request, stage);
  result.node = stepAt(failure.stack.size() - 1);
  result.isCycle = failure.kind == Failure::Kind::Cycle;
  if (result.isCycle) {
    for (const Operand& operand : operandsOf(stage, node, stage.details(node)))
      result.operands.push_back({operand});
    return result;
  }
  tracer.nameCallee(*result.node, node);
  result.stack.back().callee = result.node->callee;
  if (result.node->branch) result.branches = tracer.branchesOf(node);
  static_cast<TracedInputs&>(result) = tracer.inputsOf(node);
  if (const auto outer = enclosureOf(program, failure.stack, result.showsTensor())) {
    EnclosingStep within = {stepAt(outer->step), tracer.inputsOf(failure.stack[outer->step].node)};
    if (outer->isOperator || within.showsTensor()) result.within = std::move(within);
  }
  result.repeats = repeatsIn(program, failure.stack);
  addCausesBeforeCut(failureAfterCut(request, stage, node), result);
  return result;
}

Explanation explainLog(const ExplainArguments& arguments, const ErrorLog& log) {
  Explanation result = {{}, arguments.at.path, log.failure.message, log.failure.compilerStack};
  result.missingDump = log.failureFile;
  // Outside a compiled graph, the interpreter's own traceback leads to the line that failed.
  const bool usesCallers = log.failure.traceback.empty() && !log.inGraph;
  const std::vector<Frame>& frames = usesCallers ? log.callers : log.failure.traceback;
  SourceFiles files(arguments.map, arguments.at.path, frames);
  for (const Frame& frame : frames) result.traceback.push_back(files.resolve(frame));
  if (!result.traceback.empty()) result.source = nearestUserFrame(result.traceback);
  const auto caller = std::ranges::find_if(log.callers, &Frame::user);
  if (!result.source && caller != log.callers.end()) result.calledFrom = files.resolve(*caller);
  return result;
}

void addRefusal(const ExplainArguments& arguments, const RefusedOperator& refused, Explanation& result) {
  SourceFiles files(arguments.map, arguments.at.path, refused.refusal.frames);
  if (!refused.refusal.frames.empty()) result.traceback.clear();
  for (const Frame& frame : refused.refusal.frames) result.traceback.push_back(files.resolve(frame));
  if (!result.traceback.empty()) {
    result.source = nearestUserFrame(result.traceback);
    result.calledFrom.reset();
  }
  if (!refused.stage.empty()) result.path = refused.stage;
  if (refused.node) result.node = {*refused.node};
  if (refused.node && !result.source) result.source = refused.node->source;
  for (const Operand& operand : refused.operands) result.operands.push_back({operand});
  for (const NodeInfo& node : refused.candidates) result.candidates.push_back({node});
  result.message = refused.refusal.reason.empty() ? result.message : refused.refusal.reason;
  result.refused = {refused.refusal.name, refused.refusal.op,
                    refused.strategy.empty() ? refused.refusal.strategy : refused.strategy};
}

// The lines in a kernel's own traceback may be another call's, so those of its node replace them.
void addFailedKernel(const KernelSuspects& suspects, Explanation& result) {
  result.kernel = suspects;
  if (suspects.nodes.empty()) return;
  const FittingNode& first = suspects.nodes[0];
  const auto isOnThatLine = [&](const FittingNode& node) {
    return node.source && first.source && node.source->path == first.source->path &&
           node.source->line == first.source->line;
  };
  result.source = std::ranges::all_of(suspects.nodes, isOnThatLine) ? first.localSource : std::nullopt;
  result.traceback.clear();
  result.path = first.path;
  if (suspects.nodes.size() == 1) {
    result.node = {first};
    for (const Operand& operand : first.operands) result.operands.push_back({operand});
    return;
  }
  for (const FittingNode& node : suspects.nodes) result.candidates.push_back({node});
  result.candidates.omitted = suspects.nodes.omitted;
}

Explanation explainLogged(Request& request, const ExplainArguments& arguments,
                          const std::optional<OpenStage>& stage, const ErrorLog& log) {
  const std::string& path = arguments.at.path;
  Explanation result = stage ? explainDump(request, arguments, *stage) : explainLog(arguments, log);
  result.log = {path, log.line};
  if (result.message.empty()) result.message = log.failure.message;
  if (stage) return result;
  if (const auto refused = refusedOperator(request, path)) {
    addRefusal(arguments, *refused, result);
  } else if (const auto suspects = suspectsOfLog(request, path, log, arguments.map)) {
    addFailedKernel(*suspects, result);
  }
  return result;
}

}  // namespace

std::optional<Explanation> query::explain(Request& request, const ExplainArguments& arguments) {
  if (auto failed = isPassLog(request, arguments.at) ? explainFailedPass(request, arguments) : std::nullopt)
    return failed;
  const auto [stage, log, logPath, stale] = failureAt(request, arguments.at);
  if (!log && !stage) {
    if (auto failed = explainFailedPass(request, arguments)) return failed;
    // If the archive is all that the folder holds, this throws the error that says so.
    const std::string& path = arguments.at.path;
    if (isFolder(path) && holdsArchive(listDumpFolder({path, 2}, nullptr))) request.folder(path);
    request.warnings.push_back(fmt::format(
        "explain reads the log of a failed run, the dump of a pass that failed, or the evaluation stack that "
        "a compiler dumps when it cannot infer a program's types, and none is in or beside {}",
        arguments.at.path));
    return std::nullopt;
  }
  Explanation result = log ? explainLogged(request, {{logPath}, arguments.all, arguments.map}, stage, *log)
                           : explainDump(request, arguments, *stage);
  result.stale = stale;
  return result;
}

}  // namespace irnav
