#include "queries/symptoms/failed_kernel.h"

#include "analysis/provenance/provenance.h"
#include "analysis/symptoms/kernel_fit.h"
#include "queries/common/source_files.h"
#include "queries/symptoms/compilations.h"
#include "queries/symptoms/graph_plans.h"
#include "queries/symptoms/shares.h"
#include "readers/runs/kernel_errors.h"
#include "support/text.h"

namespace irnav {
namespace {

struct PlacedFit : KernelFit {
  Place stage;
  bool isForward = true;
};

std::vector<PlacedFit> fitsIn(Request& request, const std::vector<Place>& stages, const KernelError& error) {
  std::vector<PlacedFit> fits;
  for (const Place& place : stages) {
    const OpenStage stage = request.open(place);
    if (stage.semantics() == nullptr) continue;
    const std::vector<KernelFit> here = fitsOf(stage.program(), *stage.semantics(), error);
    const std::vector<Phase> phases = here.empty() ? std::vector<Phase>() : phasesOf(stage);
    for (const KernelFit& fit : here) fits.push_back({fit, place, phases[fit.node] == Phase::Forward});
  }
  return fits;
}

void keepBestFits(std::vector<PlacedFit>& fits) {
  std::erase_if(fits, [](const PlacedFit& fit) { return !fit.possible; });
  const size_t most = fits.empty() ? 0 : std::ranges::max(fits, {}, &PlacedFit::shapes).shapes;
  std::erase_if(fits, [&](const PlacedFit& fit) { return fit.shapes < most; });
  // A gradient has the shapes and indices of a forward node, which would have failed before it.
  if (std::ranges::any_of(fits, &PlacedFit::isForward))
    std::erase_if(fits, [](const PlacedFit& fit) { return !fit.isForward; });
}

// A launcher keeps its logs in a folder of their own, beside the dump.
std::string runFolderOfLog(const std::string& logPath) {
  const std::string_view folder = parentPath(logPath);
  const std::string_view name = fileName(folder);
  return std::string(name == "log" || name == "logs" || name.ends_with("_log") ? parentPath(folder) : folder);
}

std::vector<Place> lastFrontEndStages(const Request& request, const std::string& path) {
  std::vector<Place> stages;
  const auto folder = dumpsAt(request, path);
  for (const Track* track : folder ? compilationsIn(*folder) : std::vector<const Track*>()) {
    const Stage& last = folder->stages[track->stages.back()];
    if (track->stages.size() > 1) stages.push_back({last.path, last.line});
  }
  return stages;
}

// One call that was compiled several times is one suspect. The latest stands for it.
bool isSameCall(const NodeInfo& a, const NodeInfo& b) {
  return a.path != b.path && a.source && !a.source->shared && a.source == b.source && a.cell == b.cell;
}

void addSuspects(Request& request, const std::vector<PlacedFit>& fits, const std::vector<std::string>& map,
                 KernelSuspects& suspects) {
  constexpr size_t kMostSuspects = 1000;
  std::optional<OpenStage> stage;
  std::optional<SourceFiles> files;
  for (const PlacedFit& fit : fits) {
    if (!suspects.nodes.admits(kMostSuspects)) continue;
    if (!stage || !files || stage->path() != fit.stage.path)
      files.emplace(map, stage.emplace(request.open(fit.stage)));
    FittingNode node = {fullNode(*stage, fit.node), operandsOf(*stage, fit.node, stage->details(fit.node))};
    if (const auto frame = stage->provenance().source(fit.node)) node.localSource = files->resolve(*frame);
    std::erase_if(suspects.nodes, [&](const FittingNode& earlier) { return isSameCall(earlier, node); });
    suspects.nodes.push_back(std::move(node));
  }
}

}  // namespace

std::optional<KernelSuspects> suspectsOfLog(Request& request, const std::string& logPath, const ErrorLog& log,
                                            const std::vector<std::string>& map) {
  using enum FailedKernel::Evidence;
  const std::optional<KernelError> error = runs::readKernelError(log);
  if (!error) return std::nullopt;
  KernelSuspects suspects = {{error->op}};
  const std::string run = runFolderOfLog(logPath);
  KernelGraphs graphs = kernelGraphsAt(request, run);
  std::vector<Place> stages;
  for (const int64_t graph : graphs.numbers())
    stages.push_back({graphs.stage(graph).path(), graphs.stage(graph).firstLine()});

  std::vector<PlacedFit> fits;
  if (const auto named = error->kernel.empty() ? std::nullopt : graphs.find(error->kernel, Numbering::New)) {
    const OpenStage stage = graphs.stage(named->graph);
    fits.push_back({{named->node}, {stage.path(), stage.firstLine()}});
    suspects.evidence = Named;
  } else {
    fits = fitsIn(request, stages, *error);
    // An operator that the back end lowered still raises errors under its own name.
    if (fits.empty()) {
      const std::vector<Place> frontEnd = lastFrontEndStages(request, run);
      if (stages.empty() && frontEnd.empty()) return suspects;
      fits = fitsIn(request, frontEnd, *error);
    }
    suspects.ofOperator = fits.size();
    keepBestFits(fits);
    suspects.evidence = fits.empty() ? NoFit : fits.size() < suspects.ofOperator ? Numbers : Operator;
  }
  addSuspects(request, fits, map, suspects);
  return suspects;
}

}  // namespace irnav
