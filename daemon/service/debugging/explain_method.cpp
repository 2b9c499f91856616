#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/failure.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/explain_operands.h"
#include "service/debugging/explain_text.h"
#include "service/debugging/frames.h"
#include "service/debugging/subjects.h"
#include "service/results.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

bool hasFailed(const OpenStage& stage) { return stage.dump().failure().has_value(); }

std::vector<std::string> failureFilesNear(const std::string& folder, const Reader* onlyOf = nullptr) {
  std::vector<std::string> paths;
  for (const Reader* reader : allReaders()) {
    if (onlyOf != nullptr && reader != onlyOf) continue;
    for (std::string& path : reader->failureFilesNear(folder)) {
      const auto stamp = stampOf(path);
      if (stamp && stamp->isFile() && std::ranges::count(paths, path) == 0) paths.push_back(std::move(path));
    }
  }
  return paths;
}

// For a folder of runs.
std::vector<std::string> failureFilesBelow(const std::string& folder) {
  constexpr size_t kMostRuns = 200;
  std::vector<std::string> names = listFolder(folder, kMostRuns);
  std::ranges::sort(names, naturallyBefore);
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    const std::string run = joinPath(folder, name);
    if (name.starts_with('.') || !isFolder(run)) continue;
    for (std::string& path : failureFilesNear(run)) paths.push_back(std::move(path));
  }
  return paths;
}

std::optional<OpenStage> firstFailure(Request& request, const std::vector<std::string>& paths) {
  for (size_t at = 0; at < paths.size(); ++at) {
    try {
      OpenStage stage = request.open(paths[at], 1);
      if (!hasFailed(stage)) continue;
      if (const size_t others = paths.size() - at - 1; others > 0) {
        request.warnings.push_back(
            fmt::format("{} nearby, such as {}", counted(others, "more failure dump"), paths[at + 1]));
      }
      return stage;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      request.warnings.emplace_back(error.what());
    }
  }
  return std::nullopt;
}

std::optional<OpenStage> failedStage(Request& request) {
  if (isFolder(request.path())) {
    const std::vector<std::string> paths = failureFilesNear(request.path());
    return firstFailure(request, paths.empty() ? failureFilesBelow(request.path()) : paths);
  }
  OpenStage stage = request.stage();
  if (hasFailed(stage)) return stage;
  return firstFailure(request, failureFilesNear(std::string(parentPath(request.path())), &stage.reader()));
}

Value stackNode(const OpenStage& stage, std::span<const Failure::Step> steps,
                std::span<const uint32_t> userSteps, size_t at) {
  Value node = namedNode(stage, steps[at].node);
  if (userSteps[at] == kNone || userSteps[at] == at) return node;
  const Frame* call = stage.traits().innermostUserFrame(steps[userSteps[at]].node);
  return std::move(node.set("source", frameValue(*call)).set("library", true));
}

Value stackValue(Request& request, const OpenStage& stage, std::span<const Failure::Step> steps,
                 std::span<const uint32_t> userSteps) {
  Value stack = Value::list();
  for (size_t at = 0; at < std::min(steps.size(), limits::kResultItems); ++at)
    stack.push(std::move(stackNode(stage, steps, userSteps, at).set("depth", steps[at].depth)));
  markCut(request, stack, steps.size() - stack.size());
  return stack;
}

bool showsTensor(const Value& step) {
  return step.has("receiver") || std::ranges::any_of(step["operands"].items(), [](const Value& operand) {
           return operand.has("shape") || operand.has("upstream") || operand.has("read_from");
         });
}

// The operator that the failing node helps to implement; else, for a node without tensors such as a check in
// a library, the user's call.
Value enclosingStep(const OpenStage& stage, const Failure& failure, std::span<const uint32_t> userSteps,
                    bool wantsTensors, OperandTracer& tracer) {
  uint32_t step = enclosingOperator(stage.program(), failure.stack);
  const bool isOperator = step != kNone;
  for (size_t at = userSteps.size(); wantsTensors && step == kNone && at-- > 0;) step = userSteps[at];
  if (step == kNone || step + 1 == failure.stack.size()) return {};
  Value outer = stackNode(stage, failure.stack, userSteps, step);
  tracer.addOperands(outer, failure.stack[step].node);
  return isOperator || showsTensor(outer) ? outer : Value();
}

Value explain(Request& request) {
  const std::optional<OpenStage> found = failedStage(request);
  if (!found) {
    request.warnings.push_back(
        fmt::format("explain reads the evaluation stack that a compiler dumps when it cannot infer a "
                    "program's types, and none "
                    "is in or beside {}. It does not explain a pass that failed: 'stages' lists the passes, "
                    "'diff' shows what "
                    "one changed, and the error is in the compiler's own output",
                    request.path()));
    return Value::list();
  }
  const OpenStage& stage = *found;
  const Failure failure = stage.dump().failure().value_or(Failure());
  const std::vector<uint32_t> userSteps = userStepsOf(stage.program(), failure.stack);
  SourceFiles files(request, stage.path());
  const auto [frame, call] = nearestFrame(stage.program(), failure);

  Value result = Value::map({{"path", stage.path()}, {"message", failure.message}, {"node", {}}});
  result.set("operands", Value::list()).set("stack", stackValue(request, stage, failure.stack, userSteps));
  result.set("source", frame == nullptr ? Value() : files.resolve(*frame));
  if (call != nullptr) result.set("called_from", files.resolve(*call));
  setText(result, "raised_in", failure.compilerStack);
  if (failure.stack.empty()) return result;

  const NodeId node = failure.stack.back().node;
  OperandTracer tracer(request, stage);
  result.set("node", stackNode(stage, failure.stack, userSteps, failure.stack.size() - 1));
  tracer.addOperands(result, node);
  if (result["node"]["branch"].flag()) result.set("branches", tracer.branchesOf(node));
  if (Value outer = enclosingStep(stage, failure, userSteps, !showsTensor(result), tracer); !outer.isNull())
    result.set("within", std::move(outer));
  Value repeats = Value::list();
  for (const Repeat& repeat : repeatsIn(stage.program(), failure.stack)) {
    repeats.push(Value::map({{"first", repeat.first}, {"length", repeat.length}, {"times", repeat.times}}));
  }
  return std::move(result.set("repeats", std::move(repeats)));
}

}  // namespace

Method explainMethod() {
  return {.name = "explain",
          .summary = "Why a compilation failed: the error, the node, its operands' origins, your line",
          .arguments = {{"path", Argument::Type::Place, "the dump of a failure, or a run or dump folder",
                         Argument::Need::Positional},
                        {"all", Argument::Type::Flag, "print the whole stack, with nothing folded"},
                        kSourceMap},
          .result =
              "{path, message, node, receiver, operands: [node], stack: [node], source, called_from, "
              "repeats, raised_in, within, "
              "branches, first_iteration}, or an empty list. The stack is whole and outermost first. "
              "`called_from` is the call on the stack, where `source` may be another use of the same code. "
              "`receiver` is "
              "the tensor whose method was called. A tensor has `upstream` and `origin`, a list of them "
              "`elements`, "
              "and a tensor's attribute `read_from`. `within` is the operator or call inside which the "
              "failure lies. "
              "`branches` are the results that could not be joined. `first_iteration` marks types that are "
              "those of "
              "a loop's first iteration",
          .run = explain,
          .render = renderExplanation};
}

}  // namespace irnav
