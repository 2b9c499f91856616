#include "queries/tensors/dumped_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "queries/common/damage.h"
#include "queries/common/source_files.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

// Whether two files show one graph of one script. Their kernels' numbers may differ.
bool showOneGraph(const Program& one, const Program& other) {
  if (one.dump.nodeCount() != other.dump.nodeCount()) return false;
  for (NodeId node = 0; node < one.dump.nodeCount(); ++node) {
    const auto essence = [node](const Program& program) {
      const NodeTraits& traits = program.traits.nodes[node];
      const Frame* frame = program.traits.innermostUserFrame(node);
      return std::tuple(program.dump.op(node).text(), traits.scope.text(), traits.shape.text(),
                        frame == nullptr ? 0 : frame->line);
    };
    if (essence(one) != essence(other)) return false;
  }
  return true;
}

}  // namespace

std::vector<tensors::TensorDump> tensorDumpsOfRun(Request& request, const std::string& path,
                                                  std::optional<int64_t> rank) {
  if (!stampOf(path)) throwFileError(path, errno);
  std::vector<tensors::TensorDump> dumps = tensors::findTensorDumps(path, request.task);
  if (dumps.empty())
    throw Error(fmt::format("no dumped tensors in or beside {}. {}", path, tensors::howToDumpTensors()));
  for (size_t at = 1; at < dumps.size(); ++at) {
    if (dumps[at].top != dumps[0].top || dumps[at].rank == dumps[at - 1].rank) {
      throw Error(fmt::format("{} holds the tensors of several runs, such as {} and {}: name one", path,
                              dumps[at - 1].folder, dumps[at].folder));
    }
  }
  const std::string top = dumps[0].top;
  std::erase_if(dumps, [&](const tensors::TensorDump& dump) { return rank && dump.rank != rank; });
  if (dumps.empty()) throw Error(fmt::format("{} holds no tensors of rank {}", top, rank.value_or(0)));
  return dumps;
}

void TensorProblems::add(std::string problem) {
  constexpr size_t kMostWarnings = 5;
  const std::scoped_lock lock(mutex_);
  first_.insert(std::move(problem));
  for (; first_.size() > kMostWarnings; ++more_) first_.erase(std::prev(first_.end()));
}

void TensorProblems::passOn(Request& request) {
  for (const std::string& problem : first_) request.warnOnce(problem);
  if (more_ > 0)
    request.warnOnce(fmt::format("there are {} with dumped tensors", counted(more_, "more problem")));
}

DumpedRun::DumpedRun(Request& request, const std::string& path, tensors::TensorDump dump,
                     TensorProblems& problems)
    : request_(request),
      dump_(std::move(dump)),
      problems_(problems),
      saved_(KernelGraphs::near(request, isInside(path, dump_.folder) ? dump_.folder : path, dump_.top,
                                dump_.rank)),
      copies_(KernelGraphs::ofCopies(request, dump_.graphCopies)) {}

// The saved IR has the stages that correct source lines, but only the copy is sure to be of this run.
KernelGraphs* DumpedRun::graphsFor(int64_t graph) {
  const auto [entry, isNew] = chosen_.try_emplace(graph, nullptr);
  if (!isNew) return entry->second;
  const auto stageIn = [&](KernelGraphs& graphs) -> std::optional<OpenStage> {
    try {
      if (graphs.has(graph)) return graphs.stage(graph);
    } catch (const Error& error) {
      request_.task.checkpoint();
      problems_.add(error.what());
    }
    return std::nullopt;
  };
  const auto saved = stageIn(saved_);
  const auto copy = stageIn(copies_);
  if (saved && (!copy || !describeGap(*copy).empty() || showOneGraph(saved->program(), copy->program())))
    return entry->second = &saved_;
  if (saved) {
    request_.warnOnce(
        fmt::format("the IR in {} is of another run than the tensors in {}, so their own copy of the "
                    "graph is used",
                    parentPath(saved->path()), dump_.top));
  } else {
    request_.warnOnce(fmt::format(
        "no saved IR belongs to {}, so {}. Run with MS_DEV_SAVE_GRAPHS=1 "
        "MS_DEV_SAVE_GRAPHS_PATH=dump too",
        dump_.top, copy ? "a line may be another call's" : "kernels have no line, and go by their times"));
  }
  return entry->second = copy ? &copies_ : nullptr;
}

std::optional<OpenStage> DumpedRun::stage(int64_t graph) {
  KernelGraphs* graphs = graphsFor(graph);
  return graphs == nullptr ? std::nullopt : std::optional(graphs->stage(graph));
}

DumpedRun::Step DumpedRun::list(int64_t step, std::string_view onlyKernel) {
  constexpr size_t kMostStrangers = 1000;
  Step listed{{step, dump_.steps.at(step), request_.task, onlyKernel}};
  for (const std::string& problem : listed.files.problems()) problems_.add(problem);
  start_ = std::max(start_, listed.files.startOfLatestRun());
  stale_ += listed.files.dropBefore(start_);
  const DumpedStep& dumped = listed.files.step();
  listed.nodes.assign(dumped.kernels.size(), kNone);
  std::vector<bool> seen(dumped.kernels.size());
  for (const DumpedStep::Tensor& tensor : dumped.tensors) {
    if (seen[tensor.kernel]) continue;
    seen[tensor.kernel] = true;
    const DumpedStep::Kernel& kernel = dumped.kernels[tensor.kernel];
    KernelGraphs* graphs = graphsFor(kernel.graph);
    if (graphs == nullptr) continue;
    if (const auto found = graphs->find(kernel.name, Numbering::New, kernel.graph)) {
      listed.nodes[tensor.kernel] = found->node;
    } else if (!kernel.isParameter && strangers_.size() < kMostStrangers) {
      strangers_.insert(kernel.name);
    }
  }
  return listed;
}

std::vector<GraphRun> DumpedRun::runsOf(const Step& step, const std::vector<bool>& unreadable) {
  std::vector<GraphRun> runs;
  for (const auto& [graph, folder] : dump_.steps.at(step.files.step().number)) {
    const auto open = stage(graph);
    const auto program = open ? std::optional(open->program()) : std::nullopt;
    std::ranges::move(
        graphRunsOf(step.files.step(), graph, step.nodes, program ? &*program : nullptr, unreadable),
        std::back_inserter(runs));
  }
  std::ranges::stable_sort(runs, {}, &GraphRun::time);
  return runs;
}

NodeInfo DumpedRun::nodeOf(int64_t graph, NodeId node) {
  const OpenStage open = graphsFor(graph)->stage(graph);
  NodeInfo info = fullNode(open, node);
  info.scope = graphsFor(graph)->nameOf({graph, node}, Numbering::New);
  if (!open.dump().node(node).isOperation()) {
    info.label = std::exchange(info.scope, "");
    return info;
  }
  const Listing<FrameInfo> frames = SourceFiles({}, open).framesOf(node, false);
  if (!frames.empty()) info.source = nearestUserFrame(frames);
  return info;
}

NodeInfo DumpedRun::nodeOf(const Step& step, const GraphRun& run, CallId call, TensorId tensor) {
  if (run.calls[call].node != kNone) return nodeOf(run.graph, run.calls[call].node);
  const DumpedStep::Kernel& kernel = step.files.step().kernels[run.calls[call].kernel];
  NodeInfo info;
  if (tensor != kNone) info.path = step.files.placeOf(tensor).path;
  info.line = tensor == kNone ? 1 : std::max(step.files.placeOf(tensor).line, 1U);
  info.column = 1;
  info.kind = NodeKind::Node;
  info.op = kernel.op;
  info.text = info.scope = kernel.name;
  return info;
}

std::optional<TensorValues> DumpedRun::valuesOf(const Step& step, TensorId tensor) {
  try {
    if (tensor != kNone)
      return TensorValues{rangeOfTensor({step.files, tensor}, request_.task), step.files.placeOf(tensor)};
  } catch (const Error& error) {
    request_.task.checkpoint();
    problems_.add(error.what());
  }
  return std::nullopt;
}

OperandValues DumpedRun::operandOf(const Step& step, int64_t graph, uint32_t slot, const Feed& feed) {
  OperandValues operand = {slot, feed.kind, feed.isUpdated, std::nullopt, valuesOf(step, feed.tensor)};
  if (feed.node != kNone) operand.from = nodeOf(graph, feed.node);
  return operand;
}

std::string DumpedRun::nameOfLike(int64_t graph, const OpenStage& stage, NodeId node) {
  KernelGraphs* graphs = graphsFor(graph);
  if (graphs == nullptr) return {};
  const OpenStage last = graphs->stage(graph);
  if (!showOneGraph(stage.program(), last.program())) {
    // Before its kernels are counted again, each keeps its name from pass to pass.
    const NodeTraits& traits = stage.traits().nodes[node];
    const std::string name = stage.dump().role(node) == Role::Parameter ? std::string(traits.debugName.text())
                                                                        : traits.fullName.text();
    const auto kernel = parentPath(stage.path()) == parentPath(last.path())
                            ? graphs->find(name, Numbering::Old, graph)
                            : std::nullopt;
    node = kernel ? kernel->node : kNone;
  }
  return node == kNone ? "" : graphs->nameOf({graph, node}, Numbering::New);
}

void DumpedRun::warnOfWhatWasSkipped() {
  if (stale_ > 0) {
    request_.warnOnce(
        fmt::format("an earlier run left its tensors in {} too; those files were passed over", dump_.top));
  }
  if (!strangers_.empty()) {
    request_.warnOnce(
        fmt::format("the graph has no node for {} in {}, such as {}: the files may be of another run",
                    counted(strangers_.size(), "dumped kernel"), dump_.folder, *strangers_.begin()));
  }
}

}  // namespace irnav
