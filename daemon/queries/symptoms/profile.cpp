#include "queries/symptoms/profile.h"

#include <fmt/format.h>

#include <numeric>

#include "queries/common/nodes.h"
#include "queries/symptoms/run_profile.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

void requireOneOf(std::string_view name, const std::string& given, const std::vector<std::string>& allowed) {
  if (!given.empty() && std::ranges::count(allowed, given) == 0) {
    throw BadRequest(
        fmt::format("profile: '{}' must be {}, not '{}'", name, join(allowed, " or "), shortened(given, 40)));
  }
}

std::vector<FrameInfo> userLinesOf(const OpenStage& stage, NodeId node) {
  const auto& [table, nodes] = stage.provenance();
  std::vector<FrameInfo> lines;
  if (nodes[node].origins.empty() || nodes[node].origins[0].stack == kNone) return lines;
  for (const Frame* frame : table.frames(nodes[node].origins[0].stack)) {
    if (frame->user && (lines.empty() || lines[0].line != frame->line))
      lines.insert(lines.begin(), frameInfo(*frame));
  }
  return lines;
}

RanKernel kernelWithoutNode(const KernelTime& time) {
  RanKernel kernel = {{{time.row, {}, time.name}}};
  kernel.op = time.op;
  kernel.scope = time.name;
  return kernel;
}

KernelProfile timedKernels(Request& request, const ProfileArguments& arguments, const RunProfile& profile) {
  // The profiler puts a folder of its own into the one that it was given, which lies beside the dump.
  const std::string output(profile.folder.ends_with("_ascend_ms") ? parentPath(profile.folder)
                                                                  : profile.folder);
  KernelGraphs graphs = KernelGraphs::near(request, arguments.at.path, output, profile.rank);
  if (graphs.empty()) {
    request.warnings.push_back(
        fmt::format("no kernel graph is in or beside {}, so the kernels have no lines. {}", arguments.at.path,
                    allReaders()[0]->howToDump()));
  }
  const std::vector<KernelTime>& times = profile.times->kernels;
  const std::vector<std::optional<KernelNode>> nodes = nodesOfProfile(request, profile, graphs);
  std::vector<size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t at) { return nodes[at]; });

  KernelProfile result;
  result.totals = {profile.folder, times.size()};
  CostShares shares(arguments.map);
  std::map<int64_t, std::vector<Phase>> phases;
  for (const size_t at : order) {
    request.task.checkpoint();
    const KernelTime& time = times[at];
    TimedKernel kernel = {kernelWithoutNode(time), time.total, time.calls, {}, profile.warmUpOf(at)};
    if (kernel.warmUp > 0) kernel.slowFirstCall = time.firstCall;
    if (const std::optional<KernelNode>& node = nodes[at]) {
      const OpenStage stage = graphs.stage(node->graph);
      if (!phases.contains(node->graph)) phases[node->graph] = phasesOf(stage);
      static_cast<RanKernel&>(kernel) = ranKernel(stage, node->node, phases[node->graph][node->node]);
      if (arguments.format == "folded") kernel.callers = userLinesOf(stage, node->node);
      shares.add(kernel, kernel.steady(), &stage, node->node);
    } else {
      shares.add(kernel, kernel.steady());
    }
    result.totals.warmUp += kernel.warmUp;
    result.totals.steady += kernel.steady();
    result.totals.byPhase[kernel.phase] += kernel.steady();
    result.push_back(std::move(kernel));
  }
  std::ranges::stable_sort(result, std::greater(), &TimedKernel::microseconds);
  result.lines = shares.byLine();
  result.cells = shares.byCell();
  return result;
}

}  // namespace

std::variant<KernelProfile, SharedProfile> query::profile(Request& request,
                                                          const ProfileArguments& arguments) {
  requireOneOf("by", arguments.by, {"kernel", "source", "line", "cell"});
  requireOneOf("format", arguments.format, {"text", "folded"});
  const std::optional<RunProfile> profile = profileAmong(request, runFilesNear(request, arguments.at.path));
  if (!profile) {
    request.warnings.push_back(
        fmt::format("no profile is in or beside {}. {}", arguments.at.path, runs::kHowToProfile));
    return {};
  }
  if (profile->times->kernels.empty()) {
    const std::vector<std::string>& causes = profile->times->warnings;
    throw Error(causes.empty() ? "the profile in " + profile->folder + " lists no kernel" : causes[0]);
  }
  KernelProfile kernels = timedKernels(request, arguments, *profile);
  const size_t limit = limitOf(arguments.limit);
  if (arguments.by.empty() || arguments.by == "kernel" || arguments.format == "folded") {
    for (; kernels.size() > limit; kernels.pop_back()) ++kernels.omitted;
    request.warnIfCut(kernels);
    return kernels;
  }
  SharedProfile shares;
  shares.totals = kernels.totals;
  for (const CostShare& share : arguments.by == "cell" ? kernels.cells : kernels.lines) {
    if (shares.admits(limit)) shares.push_back({share});
  }
  request.warnIfCut(shares);
  return shares;
}

}  // namespace irnav
