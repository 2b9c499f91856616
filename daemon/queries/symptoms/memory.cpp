#include "queries/symptoms/memory.h"

#include <fmt/format.h>

#include "analysis/symptoms/lifetimes.h"
#include "analysis/symptoms/recomputation.h"
#include "queries/symptoms/graph_plans.h"
#include "readers/runs/kernel_errors.h"
#include "readers/runs/somas_plan.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

GraphPeak peakOfGraph(const GraphPlan& graph) {
  const Place place = graph.stage && graph.file.empty() ? *graph.stage : Place{graph.file, 1};
  return {place, graph.graph, peakOf(graph.plan), graph.file.empty()};
}

class PeakStudy {
 public:
  PeakStudy(Request& request, const GraphPlan& graph)
      : request_(request), file_(graph.file), plan_(graph.plan), phases_(plan_.kernels.size()) {
    if (!graph.stage) return;
    const std::vector<Phase> byNode = phasesOf(stage_.emplace(request.open(*graph.stage)));
    for (size_t at = 0; at < phases_.size(); ++at) {
      if (const NodeId node = plan_.kernels[at].node; node < byNode.size()) phases_[at] = byNode[node];
    }
  }

  void addPeak(const MemoryArguments& arguments, MemoryReport& report) const {
    report.curve = liveBytes(plan_);
    report.position = static_cast<uint32_t>(std::ranges::max_element(report.curve) - report.curve.begin());
    report.node = kernelAt(report.position);
    report.backwardStart = backwardStart();
    std::vector<const MemoryPlan::Tensor*> alive;
    for (const MemoryPlan::Tensor& tensor : plan_.tensors) {
      if (tensor.bytes > 0 && tensor.first <= report.position && report.position <= tensor.last)
        alive.push_back(&tensor);
    }
    std::ranges::stable_sort(alive, std::greater(), &MemoryPlan::Tensor::bytes);
    CostShares shares(arguments.map);
    for (const MemoryPlan::Tensor* tensor : alive) {
      const RanKernel maker = kernelAt(tensor->maker);
      shares.add(maker, static_cast<double>(tensor->bytes), stageOf(tensor->maker),
                 plan_.kernels[tensor->maker].node);
      if (report.live.admits(limitOf(arguments.limit)))
        report.live.push_back({maker, tensor->bytes, tensor->first, tensor->last, tensor->workspace});
    }
    report.lines = shares.byLine();
    report.cells = shares.byCell();
    const auto calls = std::ranges::count_if(plan_.kernels, [&](const MemoryPlan::Kernel& kernel) {
      return report.estimated && stage_ && stage_->dump().role(kernel.node) == Role::Call;
    });
    if (calls > 0)
      request_.warnings.push_back("the estimate leaves out what is made inside " + counted(calls, "call"));
  }

  void addRecomputation(MemoryReport& report) const {
    if (!stage_ || !report.backwardStart) return;
    const Provenance& provenance = stage_->provenance();
    report.recomputedKernels = std::ranges::count(phases_, Phase::Recomputed);
    if (report.recomputedKernels > 0)
      report.freed = peakWithoutCopies(plan_, phases_, originalsOfCopies(*stage_)) - report.peak;

    // Each trial goes through the whole plan, so only the Cells that hold most are tried.
    constexpr size_t kMostTrials = 64;
    std::vector<CostShare> holders = report.cells;
    std::ranges::stable_sort(holders, std::greater(), &CostShare::forward);
    holders.resize(std::min(holders.size(), kMostTrials));
    std::vector<std::optional<std::string_view>> cells(phases_.size());
    for (size_t at = 0; at < cells.size(); ++at) {
      if (phases_[at] == Phase::Forward) cells[at] = provenance.cell(plan_.kernels[at].node);
    }
    for (const CostShare& holder : holders) {
      request_.task.checkpoint();
      if (!holder.cell || holder.cell->empty()) continue;
      const std::string& cell = *holder.cell;
      std::vector<bool> chosen(cells.size());
      for (size_t at = 0; at < cells.size(); ++at) {
        std::string_view rest = cells[at].value_or("");
        chosen[at] = consume(rest, cell) && (rest.empty() || rest[0] == '.');
      }
      if (const int64_t saved = report.peak - peakIfRecomputed(plan_, phases_, chosen); saved > 0)
        report.wouldFree.push_back({cell, saved});
    }
    std::ranges::stable_sort(report.wouldFree, std::greater(), &Saving::bytes);
  }

 private:
  const OpenStage* stageOf(uint32_t kernel) const {
    return stage_ && phases_[kernel] != Phase::Unknown ? &*stage_ : nullptr;
  }

  RanKernel kernelAt(uint32_t index) const {
    const MemoryPlan::Kernel& kernel = plan_.kernels[index];
    if (const OpenStage* stage = stageOf(index)) return ranKernel(*stage, kernel.node, phases_[index]);
    RanKernel named = {{{{file_, std::max(kernel.line, 1U), 1}, {}, kernel.name}}};
    named.op = runs::operatorOfKernel(kernel.name);
    named.scope = kernel.name;
    return named;
  }

  // A gradient of constants may run at any time, so the pass starts with the first that reads a forward
  // result.
  std::optional<uint32_t> backwardStart() const {
    std::optional<uint32_t> start;
    for (const MemoryPlan::Tensor& tensor : plan_.tensors) {
      const auto reader =
          std::ranges::find_if(tensor.readers, [&](uint32_t each) { return isBackwardPass(phases_[each]); });
      if (phases_[tensor.maker] == Phase::Forward && reader != tensor.readers.end())
        start = std::min(start.value_or(kNone), *reader);
    }
    return start;
  }

  std::vector<uint32_t> originalsOfCopies(const OpenStage& stage) const {
    std::map<std::string_view, uint32_t> forward;
    std::vector<uint32_t> originals(phases_.size(), kNone);
    for (uint32_t at = 0; at < phases_.size(); ++at) {
      if (phases_[at] != Phase::Forward && phases_[at] != Phase::Recomputed) continue;
      const std::string_view mark = runs::recomputationMark(stage.traits().nodes[plan_.kernels[at].node]);
      if (phases_[at] == Phase::Forward && !mark.empty()) forward[mark] = at;
      if (phases_[at] == Phase::Recomputed && forward.contains(mark)) originals[at] = forward[mark];
    }
    return originals;
  }

  Request& request_;
  const std::string& file_;
  const MemoryPlan& plan_;
  std::optional<OpenStage> stage_;
  std::vector<Phase> phases_;  // by kernel
};

}  // namespace

std::optional<MemoryReport> query::memory(Request& request, const MemoryArguments& arguments) {
  if (!arguments.format.empty() && arguments.format != "text" && arguments.format != "svg")
    throw BadRequest(
        fmt::format("memory: 'format' must be text or svg, not '{}'", shortened(arguments.format, 40)));
  std::vector<GraphPlan> graphs = graphPlansAt(request, arguments.at);
  std::erase_if(graphs, [](const GraphPlan& graph) { return graph.plan.kernels.empty(); });
  if (graphs.empty()) return std::nullopt;
  std::vector<GraphPeak> peaks;
  std::ranges::transform(graphs, std::back_inserter(peaks), peakOfGraph);
  const auto highest = std::ranges::max_element(peaks, {}, &GraphPeak::peak);
  const GraphPlan& graph = graphs[highest - peaks.begin()];
  if (highest->peak == 0 && graph.plan.unsized > 0) {
    throw Error(
        fmt::format("memory cannot be estimated, since no result in {} has a fixed size: its shapes are "
                    "dynamic, or not inferred yet",
                    highest->path));
  }

  MemoryReport report = {*highest};
  peaks.erase(highest);
  std::ranges::stable_sort(peaks, std::greater(), &GraphPeak::peak);
  report.others = std::move(peaks);
  report.outside = graph.plan.outsideBytes;
  report.reserved = graph.plan.reserved;
  report.unsized = graph.plan.unsized;
  const PeakStudy study(request, graph);
  study.addPeak(arguments, report);
  study.addRecomputation(report);
  request.warnIfCut(report.live);
  if (!graph.stage)
    request.warnings.emplace_back(
        "no kernel graph lies beside the plan, so its kernels have no lines or Cells");
  return report;
}

}  // namespace irnav
