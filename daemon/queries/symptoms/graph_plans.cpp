#include "queries/symptoms/graph_plans.h"

#include <fmt/format.h>

#include <set>

#include "analysis/symptoms/lifetimes.h"
#include "queries/common/nodes.h"
#include "queries/common/selection.h"
#include "readers/kernel_names.h"
#include "readers/runs/somas_plan.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

Place placeOfStage(const OpenStage& stage) { return {stage.path(), stage.firstLine()}; }

// A kernel may compute in a wider type than its node states, so a size may be a small multiple.
bool hasSizeOfNode(const OpenStage& stage, const MemoryPlan::Kernel& kernel) {
  const AbstractRef value = stage.semantics() == nullptr ? nullptr : stage.semantics()->stated[kernel.node];
  const std::optional<int64_t> bytes = value && value->isTensor() ? byteCount(*value) : std::nullopt;
  const NodeTraits& traits = stage.traits().nodes[kernel.node];
  return !bytes || *bytes == kernel.resultBytes || kernel.resultBytes == 0 ||
         traits.deviceType != traits.element || !traits.plainLayout;
}

GraphPlan estimateFor(const OpenStage& stage, std::optional<int64_t> graph) {
  const Semantics* semantics = stage.semantics();
  if (semantics == nullptr) {
    throw Error(fmt::format("memory needs to know what each operator makes, and {} has no table of operators",
                            stage.reader().format()));
  }
  const GraphId main = stage.dump().entry();
  if (main == kNone)
    throw Error(stage.path() + " does not print its entry graph, so nothing can be estimated");
  const auto valueOf = [&](NodeId node) {
    const Abstract* corrected = correctedTensor(stage, node);
    return corrected != nullptr ? corrected : semantics->stated[node].get();
  };
  return {graph, placeOfStage(stage), "", estimatePlan(stage.program(), *semantics, main, valueOf)};
}

// A kernel graph stands for itself, and any other stage for the kernel graphs of its compilation.
std::set<int64_t> graphsMeantBy(Request& request, const Place& at) {
  const OpenStage stage = request.open(at);
  const auto folder = request.folder(at.path);
  const StageId id = folder->find(stage.path(), stage.firstLine());
  if (id == kNone) return {};
  const Track& own = folder->trackOf(id);
  if (const auto graph = kernelGraphOfTrack(own)) return {*graph};
  std::set<int64_t> graphs;
  for (const Track& track : folder->tracks) {
    const auto graph = kernelGraphOfTrack(track);
    if (graph && track.rank == own.rank && track.compilation == own.compilation) graphs.insert(*graph);
  }
  return graphs;
}

std::vector<RunFile> plansOfOneProcess(Request& request, const std::string& path) {
  std::vector<RunFile> files = runFilesNear(request, path).of({runs::FileKind::Plan});
  if (files.empty()) return files;
  const std::string folder(parentPath(files[0].path));
  const auto isElsewhere = [&](const RunFile& file) { return parentPath(file.path) != folder; };
  if (const auto other = std::ranges::find_if(files, isElsewhere); other != files.end()) {
    request.warnings.push_back(fmt::format("this is {}; name another folder, such as {}, for its plan",
                                           relativePath(folder, path),
                                           relativePath(parentPath(other->path), path)));
  }
  std::erase_if(files, isElsewhere);
  return files;
}

}  // namespace

KernelGraphs kernelGraphsAt(Request& request, const std::string& path) {
  return KernelGraphs::near(request, path, isFolder(path) ? joinPath(path, "dump") : path);
}

std::shared_ptr<const MemoryPlan> readPlan(const Request& request, const RunFile& file) {
  return readOnce(request, versionOf(file),
                  [&] { return runs::readSomasPlan(Source::open(file.path), request.task); });
}

std::optional<GraphPlan> joinedPlan(Request& request, const RunFile& file, KernelGraphs& graphs) {
  GraphPlan joined = {runs::numberOfFile(fileName(file.path)), {}, file.path};
  try {
    joined.plan = *readPlan(request, file);
  } catch (const Error& error) {
    request.task.checkpoint();
    request.warnings.emplace_back(error.what());
    return std::nullopt;
  }
  if (const std::vector<Problem>& problems = joined.plan.problems; !problems.empty()) {
    request.warnings.push_back(fmt::format("{}:{}: {}{}", file.path, problems[0].line, problems[0].message,
                                           problems.size() > 1 ? ", and more is damaged below" : ""));
  }
  if (graphs.empty()) return joined;
  size_t named = 0;
  size_t misfits = 0;
  for (MemoryPlan::Kernel& kernel : joined.plan.kernels) {
    if (kernel.name.empty()) continue;
    ++named;
    const auto found = graphs.find(kernel.name, Numbering::Old, joined.graph);
    if (found && !joined.graph) joined.graph = found->graph;
    if (found) kernel.node = found->node;
    misfits += found && hasSizeOfNode(graphs.stage(found->graph), kernel) ? 0 : 1;
  }
  if (misfits > 0) {
    const bool isForeign = misfits * 10 > named;
    request.warnings.push_back(
        fmt::format("{} {}: {} of its {} have no node of that name and size in the dump", file.path,
                    isForeign ? "is of another run, and is not used" : "may be of another run", misfits,
                    counted(named, "kernel")));
    if (isForeign) return std::nullopt;
  }
  if (joined.graph && graphs.has(*joined.graph)) joined.stage = placeOfStage(graphs.stage(*joined.graph));
  return joined;
}

std::vector<GraphPlan> graphPlansAt(Request& request, const Place& at) {
  const bool isFile = !isFolder(at.path);
  const bool isPlan = isFile && runs::kindOfFile(fileName(at.path)) == runs::FileKind::Plan;
  const std::set<int64_t> meant = isFile && !isPlan ? graphsMeantBy(request, at) : std::set<int64_t>();
  if (isFile && !isPlan && meant.empty()) return {estimateFor(request.open(at), {})};
  const auto isMeant = [&](std::optional<int64_t> graph) {
    return !isFile || (graph && meant.contains(*graph));
  };

  const std::vector<RunFile> files = plansOfOneProcess(request, at.path);
  KernelGraphs graphs =
      kernelGraphsAt(request, files.empty() ? at.path : std::string(parentPath(files[0].path)));
  std::vector<GraphPlan> plans;
  for (const RunFile& file : files) {
    if (isPlan ? file.path != at.path : !isMeant(runs::numberOfFile(fileName(file.path)))) continue;
    if (auto plan = joinedPlan(request, file, graphs)) plans.push_back(std::move(*plan));
  }
  for (const int64_t graph : graphs.numbers()) {
    if (isMeant(graph) && std::ranges::count(plans, std::optional(graph), &GraphPlan::graph) == 0)
      plans.push_back(estimateFor(graphs.stage(graph), graph));
  }
  if (plans.empty() && !isFile) plans.push_back(estimateFor(oneStage(request, at), {}));
  return plans;
}

}  // namespace irnav
