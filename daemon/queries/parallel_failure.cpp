#include "queries/parallel_failure.h"

#include "analysis/flow/trace.h"
#include "analysis/shapes/refusal.h"
#include "queries/common/ranks.h"
#include "queries/common/selection.h"
#include "support/error.h"
#include "support/paths.h"
#include "workspace/recognition.h"

namespace irnav {
namespace {

// A run's folder may hold no dump, or be too large to search. The failure is then explained without one.
std::shared_ptr<const Folder> dumpsUnder(Request& request, std::string_view path) {
  try {
    return request.workspace.folder(std::string(path), request.task);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return nullptr;
  }
}

// The last compilation of that rank in each job, or of each job's first rank where that one was not dumped.
std::vector<const Track*> lastCompilationsOf(const Folder& folder, std::optional<int64_t> rank) {
  std::map<std::string, const Track*> byJob;
  for (const RankDump& dump : rankDumpsOf(folder)) {
    if (dump.rank == rank || !byJob.contains(dump.job)) byJob[dump.job] = dump.compilations.back();
  }
  std::vector<const Track*> tracks;
  tracks.reserve(byJob.size());
  for (const auto& [job, track] : byJob) tracks.push_back(track);
  return tracks;
}

// Typing clones a graph's nodes, but leaves their debug names.
std::vector<NodeId> twinsIn(const Program& program, const Program& failure, NodeId failed) {
  const NodeTraits& wanted = failure.traits.nodes[failed];
  const Frame* frame = failure.traits.innermostFrame(failed);
  std::vector<NodeId> twins;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    const Frame* own = program.traits.innermostFrame(node);
    if (program.dump.op(node) == failure.dump.op(failed) &&
        program.traits.nodes[node].debugName == wanted.debugName &&
        (frame == nullptr || own == nullptr || own->place == frame->place))
      twins.push_back(node);
  }
  return twins;
}

FailureAfterCut causesIn(Request& request, const OpenStage& stage, std::vector<NodeId> twins) {
  const Inference& inference = stage.inference();
  const auto misfits = [&](NodeId node) {
    return std::ranges::count(inference.faults, node, &Inference::Fault::node) > 0;
  };
  if (const auto first = std::ranges::find_if(twins, misfits); first != twins.end()) twins = {*first};
  FailureAfterCut found;
  if (twins.size() == 1) found.source = sourceOf(stage, twins[0]);
  const Trace upstream = trace(stage.program(), *callGraphOf(request, stage), twins, {}, request.task);
  for (const ShapeFault& fault : faultsIn(stage.program(), *stage.semantics(), inference, request.task)) {
    const auto step = std::ranges::find(upstream, fault.node, &TraceStep::node);
    if (step != upstream.end() && step->depth > 0) found.causes.push_back(findingOf(stage, fault));
  }
  return found;
}

}  // namespace

std::optional<RefusedOperator> refusedOperator(Request& request, const std::string& logPath) {
  const Source log = openLog(logPath);
  std::optional<Refusal> refusal;
  for (const Reader* reader : allReaders()) {
    if (!refusal) refusal = reader->readRefusal(log, request.task);
  }
  if (!refusal) return std::nullopt;
  RefusedOperator refused = {*refusal};
  const auto folder = dumpsUnder(request, parentPath(logPath));
  if (!folder) return refused;
  for (const Track* compilation : lastCompilationsOf(*folder, refusal->rank)) {
    // A compilation that got as far as the cut is not the one that was refused.
    if (cutStageOf(*folder, *compilation) != kNone) continue;
    const OpenStage stage = request.open(folder->stages[compilation->stages.back()]);
    if (stage.semantics() == nullptr || stage.dump().failure()) continue;
    const std::vector<NodeId> nodes = refusedNodes(stage.program(), *stage.semantics(), *refusal);
    if (nodes.empty()) continue;
    refused.stage = stage.path();
    if (nodes.size() == 1) {
      refused.node = fullNode(stage, nodes[0]);
      refused.operands = operandsOf(stage, nodes[0], stage.details(nodes[0]));
      refused.strategy = stage.semantics()->of(nodes[0]).sharding.strategy;
      break;
    }
    for (const NodeId node : nodes) {
      if (refused.candidates.admits(limits::kResultItems))
        refused.candidates.push_back(fullNode(stage, node));
    }
    break;
  }
  return refused;
}

FailureAfterCut failureAfterCut(Request& request, const OpenStage& failure, NodeId node) {
  const Semantics* semantics = failure.semantics();
  if (semantics == nullptr || !semantics->isParallel()) return {};
  // The failure dump lies in a folder of its rank, which is in the run's folder.
  std::string_view rankFolder = parentPath(parentPath(failure.path()));
  const auto rank = failure.reader().rankOfFolder(fileName(rankFolder));
  const auto folder = dumpsUnder(request, rank ? parentPath(rankFolder) : parentPath(failure.path()));
  if (!folder) return {};
  for (const Track* compilation : lastCompilationsOf(*folder, rank)) {
    const StageId cut = cutStageOf(*folder, *compilation);
    if (cut == kNone) continue;
    const OpenStage stage = request.open(folder->stages[cut]);
    std::vector<NodeId> twins = twinsIn(stage.program(), failure.program(), node);
    if (!twins.empty() && stage.semantics() != nullptr) return causesIn(request, stage, std::move(twins));
  }
  return {};
}

}  // namespace irnav
