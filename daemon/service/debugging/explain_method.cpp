#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/failure.h"
#include "analysis/flow/operands.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/explain_text.h"
#include "service/debugging/frames.h"
#include "service/debugging/subjects.h"
#include "service/debugging/trace_steps.h"
#include "service/gaps.h"
#include "service/results.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kTracedOperands = 8;
constexpr size_t kLongestChain = 16;

bool hasFailed(const OpenStage& stage) { return stage.dump().failure().has_value(); }

std::vector<std::string> failureFilesNear(const std::string& folder) {
  std::vector<std::string> paths;
  for (const Reader* reader : allReaders()) {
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
      OpenStage stage = request.workspace.open(paths[at], 1, request.task);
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
  return firstFailure(request, failureFilesNear(std::string(parentPath(request.path()))));
}

// The step at which the value got its shape and type: the last before another, or the end of the line.
uint32_t originOn(const Program& program, const Trace& steps, std::span<const uint32_t> line) {
  const auto traitsAt = [&](size_t at) -> const NodeTraits& {
    return program.traits.nodes[steps[line[at]].node];
  };
  size_t origin = 0;
  for (size_t at = 1; at < line.size(); ++at) {
    if (traitsAt(at).shape == traitsAt(0).shape && traitsAt(at).element == traitsAt(0).element) {
      origin = at;
    } else if (!traitsAt(at).shape.empty() || program.dump.node(steps[line[at - 1]].node).isOperation()) {
      break;
    }
  }
  return line[origin];
}

Value tracedOperands(const Request& request, const OpenStage& stage, NodeId node) {
  Value operands = operandsValue(stage, node, stage.details(node));
  const auto calls = callGraphOf(request, stage);
  size_t traced = 0;
  for (Value& operand : operands.mutableItems()) {
    const auto starts = operandAt(stage.dump(), node, operand["slot"].integer());
    const bool data = operand.has("shape") || contains(operand["type_text"].string(), "Tensor");
    if (starts.size() != 1 || !data || traced++ >= kTracedOperands) continue;
    const Trace steps = trace(stage.program(), *calls, starts, {}, request.task);
    const std::vector<uint32_t> line = mainLineOf(stage.program(), steps);
    operand.set("upstream", chainValue(stage, steps, line, kLongestChain));
    if (operand.has("shape") && operand["upstream"].at(0)["shape"] == operand["shape"]) {
      operand.set("origin", stepValue(stage, steps[originOn(stage.program(), steps, line)]));
    }
  }
  return operands;
}

// The failing node's own frames, then the traceback and the frames of the steps that led to it.
const Frame* nearestFrame(const OpenStage& stage, const Failure& failure, bool user) {
  const auto frameOf = [&](const Failure::Step& step) {
    return user ? stage.traits().innermostUserFrame(step.node) : stage.traits().innermostFrame(step.node);
  };
  if (!failure.stack.empty() && frameOf(failure.stack.back()) != nullptr)
    return frameOf(failure.stack.back());
  for (const Frame& frame : failure.traceback) {
    if (frame.user || !user) return &frame;
  }
  for (size_t step = failure.stack.size(); step-- > 0;) {
    if (const Frame* frame = frameOf(failure.stack[step])) return frame;
  }
  return nullptr;
}

Value stackValue(Request& request, const OpenStage& stage, std::span<const Failure::Step> steps) {
  Value stack = Value::list();
  for (const Failure::Step& step : steps.first(std::min(steps.size(), limits::kResultItems))) {
    stack.push(std::move(namedNode(stage, step.node).set("depth", step.depth)));
  }
  markCut(request, stack, steps.size() - stack.size());
  return stack;
}

Value explain(Request& request) {
  const std::optional<OpenStage> found = failedStage(request);
  if (!found) {
    request.warnings.push_back(
        fmt::format("no dump of a failed compilation is in or beside {}", request.path()));
    return Value::list();
  }
  const OpenStage& stage = *found;
  warnOfGap(request, stage);
  const Failure failure = stage.dump().failure().value_or(Failure());
  SourceFiles files(request, stage.path());
  const Frame* frame = nearestFrame(stage, failure, true);
  if (frame == nullptr) frame = nearestFrame(stage, failure, false);

  Value result = Value::map({{"path", stage.path()}, {"message", failure.message}, {"node", {}}});
  result.set("operands", Value::list()).set("stack", stackValue(request, stage, failure.stack));
  result.set("source", frame == nullptr ? Value() : files.resolve(*frame));
  setText(result, "raised_in", failure.compilerStack);
  if (failure.stack.empty()) return result;

  const NodeId node = failure.stack.back().node;
  result.set("node", namedNode(stage, node)).set("operands", tracedOperands(request, stage, node));
  if (const uint32_t step = enclosingOperator(stage.program(), failure.stack); step != kNone) {
    const NodeId outer = failure.stack[step].node;
    result.set("within", namedNode(stage, outer).set("operands", tracedOperands(request, stage, outer)));
  }
  Value repeats = Value::list();
  for (const Repeat& repeat : repeatsIn(stage.program(), failure.stack)) {
    repeats.push(Value::map({{"first", repeat.first}, {"length", repeat.length}, {"times", repeat.times}}));
  }
  return std::move(result.set("repeats", std::move(repeats)));
}

}  // namespace

Method explainMethod() {
  return {
      .name = "explain",
      .summary = "Why a compilation failed: the error, the node, its operands' origins, your line",
      .arguments = {{"path", Argument::Type::Place, "the dump of a failure, or a run or dump folder",
                     Argument::Need::Positional},
                    {"all", Argument::Type::Flag, "print the whole stack, with nothing folded"},
                    kSourceMap},
      .result =
          "{path, message, node, operands: [node], stack: [node], source, repeats, raised_in, within}, or "
          "an empty list. The stack is whole and outermost first. A tensor operand has `upstream` and "
          "`origin`. "
          "`within` is the operator inside whose implementation the failure lies",
      .run = explain,
      .render = renderExplanation};
}

}  // namespace irnav
