#include "queries/symptoms/kernel_facts.h"

#include "analysis/symptoms/lifetimes.h"
#include "analysis/viewing/positions.h"
#include "queries/common/nodes.h"
#include "queries/follow.h"
#include "queries/symptoms/graph_plans.h"
#include "queries/symptoms/run_profile.h"
#include "readers/kernel_names.h"
#include "support/error.h"

namespace irnav {
namespace {

// The same node in its graph as that ran.
std::optional<KernelNode> kernelThatRan(Request& request, const OpenStage& stage, NodeId node,
                                        KernelGraphs& graphs) {
  const auto folder = request.folder(stage.path());
  const StageId id = folder->find(stage.path(), stage.firstLine());
  const auto graph = id == kNone ? std::nullopt : kernelGraphOfTrack(folder->trackOf(id));
  if (!graph || !graphs.has(*graph)) return std::nullopt;
  const OpenStage last = graphs.stage(*graph);
  if (last.contentId() == stage.contentId()) return KernelNode{*graph, node};
  const auto matches = query::follow(request, {locationOf(stage, node), {last.path(), last.firstLine()}});
  if (matches.size() != 1) return std::nullopt;
  const Relation relation = matches[0].match.relation;
  if (relation != Relation::Same && relation != Relation::Changed) return std::nullopt;
  return KernelNode{*graph, last.dump().nodeAtLine(last.stageLine(matches[0].line))};
}

void addPlannedBytes(const MemoryPlan& plan, NodeId node, KernelFacts& facts) {
  const auto kernel = std::ranges::find(plan.kernels, node, &MemoryPlan::Kernel::node);
  if (kernel == plan.kernels.end()) return;
  const std::vector<int64_t> curve = liveBytes(plan);
  const auto peak = static_cast<uint32_t>(std::ranges::max_element(curve) - curve.begin());
  facts.bytes = kernel->resultBytes;
  facts.aliveAtPeak = std::ranges::any_of(plan.tensors, [&](const MemoryPlan::Tensor& tensor) {
    return tensor.maker == kernel - plan.kernels.begin() && tensor.first <= peak && peak <= tensor.last;
  });
}

void addProfiledTime(const RunProfile& profile, size_t row, KernelFacts& facts) {
  const KernelTime& time = profile.times->kernels[row];
  facts.microseconds = time.total;
  facts.calls = time.calls;
  facts.shareOfTime = profile.total > 0 ? time.total / profile.total : 0;
  facts.laterCall = time.laterCall;
}

void addKernelFacts(Request& request, const OpenStage& stage, NodeId node, KernelFacts& facts) {
  const RunFiles files = runFilesNear(request, stage.path());
  const std::vector<RunFile> plans = files.of({runs::FileKind::Plan});
  const auto rank = stage.reader().rankOfFolder(fileName(parentPath(stage.path())));
  const std::optional<RunProfile> profile = profileAmong(request, files, rank);
  if (plans.empty() && !profile) return;
  KernelGraphs graphs = kernelGraphsAt(request, stage.path());
  const std::optional<KernelNode> kernel = kernelThatRan(request, stage, node, graphs);
  if (!kernel) return;
  for (const RunFile& file : plans) {
    if (runs::numberOfFile(fileName(file.path)) != kernel->graph) continue;
    if (const auto joined = joinedPlan(request, file, graphs))
      addPlannedBytes(joined->plan, kernel->node, facts);
  }
  if (!profile) return;
  const auto nodes = nodesOfProfile(request, *profile, graphs);
  if (const auto row = std::ranges::find(nodes, kernel); row != nodes.end())
    addProfiledTime(*profile, row - nodes.begin(), facts);
}

}  // namespace

KernelFacts factsOfKernel(const Request& request, const OpenStage& stage, NodeId node) {
  KernelFacts facts;
  const NodeId header = headerOf(stage.dump(), stage.dump().entry());
  if (header == kNone || !runs::isKernelGraph(stage.dump().name(header).text())) return facts;
  Request quiet(request.workspace, request.task);
  facts.values = valuesOfNode(quiet, stage, node);
  if (!computes(stage.dump().role(node))) return facts;
  try {
    addKernelFacts(quiet, stage, node, facts);
  } catch (const Error&) {
    request.task.checkpoint();
  }
  return facts;
}

}  // namespace irnav
