#include "queries/tensors/kernel_values.h"

#include <algorithm>

#include "readers/kernel_names.h"
#include "readers/tensors/bulk.h"
#include "support/error.h"

namespace irnav {
namespace {

// A dump's first steps can be followed by many without the graph, as when training gives way to evaluation.
std::optional<int64_t> lastStepOf(const tensors::TensorDump& dump, int64_t graph) {
  std::optional<int64_t> last;
  for (const auto& [step, folders] : dump.steps) {
    if (folders.contains(graph)) last = step;
  }
  return last;
}

std::optional<KernelValues> readValuesOfNode(Request& request, const OpenStage& stage, NodeId node) {
  const auto folder = request.folder(stage.path());
  const StageId id = folder->find(stage.path(), stage.firstLine());
  auto graph = kernelGraphOfCopy(fileName(stage.path()));
  if (!graph && id != kNone && !folder->stages[id].stale) graph = kernelGraphOfTrack(folder->trackOf(id));
  if (!graph) return std::nullopt;
  const int64_t rank = stage.reader().rankOfFolder(fileName(parentPath(stage.path()))).value_or(0);
  std::vector<tensors::TensorDump> dumps = tensors::findTensorDumps(stage.path(), request.task);
  std::erase_if(dumps, [&](const auto& dump) { return dump.rank.value_or(rank) != rank; });
  const auto step = dumps.size() == 1 ? lastStepOf(dumps[0], *graph) : std::nullopt;
  if (!step) return std::nullopt;

  TensorProblems problems;
  DumpedRun run(request, stage.path(), std::move(dumps[0]), problems);
  const std::string name = run.nameOfLike(*graph, stage, node);
  if (name.empty()) return std::nullopt;
  const DumpedRun::Step listed = run.list(*step, flattenedName(name));
  const DumpedStep& dumped = listed.files.step();
  TensorId last = kNone;
  for (TensorId at = 0; at < dumped.tensors.size(); ++at) {
    const DumpedStep::Tensor& tensor = dumped.tensors[at];
    if (tensor.side == DumpedStep::Side::Output && tensor.slot == 0 &&
        dumped.kernels[tensor.kernel].graph == graph &&
        (last == kNone || tensor.time > dumped.tensors[last].time))
      last = at;
  }
  if (last == kNone) return std::nullopt;
  const uint64_t bytes = stampOf(listed.files.placeOf(last).path).value_or(FileStamp()).size;
  if (listed.files.rowOf(last) == nullptr && bytes > limits::kHoveredTensorBytes) return std::nullopt;
  const auto values = run.valuesOf(listed, last);
  return values ? std::optional(KernelValues{*values, *step}) : std::nullopt;
}

}  // namespace

std::optional<KernelValues> valuesOfNode(Request& request, const OpenStage& stage, NodeId node) {
  Request quiet(request.workspace, request.task);
  try {
    return readValuesOfNode(quiet, stage, node);
  } catch (const Error&) {
    request.task.checkpoint();
    return std::nullopt;
  }
}

std::vector<TensorDumpSummary> tensorDumpsNear(Request& request, const std::string& path) {
  constexpr size_t kSample = 8;
  std::vector<TensorDumpSummary> summaries;
  for (const tensors::TensorDump& dump : tensors::findTensorDumps(path, request.task)) {
    if (!summaries.empty() && summaries.back().path == dump.top) {
      ++summaries.back().ranks;
      continue;
    }
    std::set<int64_t> graphs;
    for (const auto& [step, folders] : dump.steps) {
      for (const auto& [graph, folder] : folders) graphs.insert(graph);
    }
    summaries.push_back({dump.top, 1, graphs.size(), dump.steps.size(), dump.steps.begin()->first,
                         dump.steps.rbegin()->first,
                         std::ranges::none_of(listFolder(dump.steps.begin()->second.begin()->second, kSample),
                                              tensors::isTensorFile)});
  }
  return summaries;
}

}  // namespace irnav
