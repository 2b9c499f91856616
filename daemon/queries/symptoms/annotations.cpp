#include "queries/symptoms/annotations.h"

#include <fmt/format.h>

#include <set>

#include "analysis/symptoms/lifetimes.h"
#include "queries/symptoms/graph_plans.h"
#include "queries/symptoms/run_profile.h"
#include "queries/symptoms/shares.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

// Finds a stage's frames in one local file, which may have been moved and edited since.
class LocalLines {
 public:
  LocalLines(const std::string& file, const OpenStage& stage)
      : there_(dumpedPathOf(file, stage)),
        files_(there_.empty() ? std::vector<std::string>() : std::vector{there_ + "=" + file}, stage) {}

  // It is 0 for a frame of another file, or of a line that is gone.
  uint32_t of(const Frame& frame) {
    if (frame.path != there_) return 0;
    const auto [entry, isNew] = lines_.try_emplace(frame.line);
    if (!isNew) return entry->second;
    const FrameInfo local = files_.resolve(frame);
    lost_ = lost_ || (local.edited && !local.dumpLine);
    return entry->second = local.edited && !local.dumpLine ? 0 : local.line;
  }
  bool hasLostLines() const { return lost_; }

 private:
  // Of the user's files with that name, the one whose path ends most like it.
  static std::string dumpedPathOf(const std::string& file, const OpenStage& stage) {
    std::string best;
    ptrdiff_t longest = 0;
    for (const Frame& frame : stage.traits().frames) {
      if (baseName(frame.path) != baseName(file) || contains(frame.path, "=")) continue;
      const ptrdiff_t common =
          std::mismatch(file.rbegin(), file.rend(), frame.path.rbegin(), frame.path.rend()).first -
          file.rbegin();
      if (common > longest && (frame.user || frame.path == file))
        std::tie(best, longest) = std::pair(frame.path, common);
    }
    return best;
  }

  std::string there_;
  SourceFiles files_;
  std::map<uint32_t, uint32_t> lines_;
  bool lost_ = false;
};

struct NodeCost {
  std::optional<double> microseconds;
  int64_t bytesAtPeak = 0;
};

class GraphAnnotator {
 public:
  GraphAnnotator(const OpenStage& stage, const std::string& file)
      : stage_(stage), dump_(stage.dump()), local_(file, stage), phases_(phasesOf(stage)) {
    const auto& [table, nodes] = stage.provenance();
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (!computes(dump_.role(node)) && dump_.role(node) != Role::TupleItem) continue;
      for (const CallOrigin& origin : nodes[node].origins) {
        if (origin.stack == kNone) continue;
        for (const Frame* frame : table.frames(origin.stack)) {
          if (const uint32_t line = local_.of(*frame)) byLine_[line].insert(node);
        }
      }
    }
  }

  bool hasLostLines() const { return local_.hasLostLines(); }

  void addTo(std::map<uint32_t, Annotation>& lines, const std::map<NodeId, NodeCost>& costs) const {
    for (const auto& [number, nodes] : byLine_) {
      Annotation here;
      for (const NodeId node : nodes) {
        addNode(here, node, nodes);
        const auto cost = costs.find(node);
        if (cost == costs.end()) continue;
        here.bytesAtPeak += cost->second.bytesAtPeak;
        if (const auto time = cost->second.microseconds) {
          here.microseconds = here.microseconds.value_or(0) + *time;
          here.backwardMicroseconds += isBackwardPass(phases_[node]) ? *time : 0;
        }
      }
      if (here.kernels + here.backwardKernels > 0) merge(lines[number], here);
    }
  }

 private:
  // The line's results are the values that it does not use itself.
  void addNode(Annotation& line, NodeId node, const std::set<NodeId>& all) const {
    const bool isKernel = computes(dump_.role(node));
    line.doubtful = line.doubtful || (isKernel && stage_.provenance().nodes[node].doubtful);
    if (isBackwardPass(phases_[node])) {
      line.backwardKernels += isKernel ? 1 : 0;
      return;
    }
    line.kernels += isKernel ? 1 : 0;
    if (isKernel) addOnce(line.ops, std::string(dump_.op(node).text()));
    const bool staysOnLine = std::ranges::any_of(dump_.uses(node), [&](ReferenceId use) {
      const NodeId user = dump_.owner(dump_.references()[use]);
      return all.contains(user) && !isBackwardPass(phases_[user]);
    });
    const auto shape = parseShape(stage_.traits().nodes[node].shape.text());
    if (shape && !staysOnLine && phases_[node] == Phase::Forward) addOnce(line.shapes, *shape);
  }

  template <typename Item>
  static void addOnce(std::vector<Item>& items, const Item& item) {
    constexpr size_t kMostItems = 100;
    if (items.size() < kMostItems && std::ranges::count(items, item) == 0) items.push_back(item);
  }

  // A line that is in several graphs has the time of all, and the kernels of the one that has most.
  static void merge(Annotation& line, const Annotation& here) {
    if (here.kernels + here.backwardKernels > line.kernels + line.backwardKernels)
      std::tie(line.kernels, line.backwardKernels) = std::tie(here.kernels, here.backwardKernels);
    for (const Shape& shape : here.shapes) addOnce(line.shapes, shape);
    for (const std::string& op : here.ops) addOnce(line.ops, op);
    if (here.microseconds) line.microseconds = line.microseconds.value_or(0) + *here.microseconds;
    line.backwardMicroseconds += here.backwardMicroseconds;
    line.bytesAtPeak += here.bytesAtPeak;
    line.doubtful = line.doubtful || here.doubtful;
  }

  const OpenStage& stage_;
  const Dump& dump_;
  LocalLines local_;
  std::vector<Phase> phases_;
  std::map<uint32_t, std::set<NodeId>> byLine_;
};

using CostsByGraph = std::map<std::optional<int64_t>, std::map<NodeId, NodeCost>>;

void addBytesAtPeak(const GraphPlan& graph, CostsByGraph& costs) {
  const std::vector<int64_t> curve = liveBytes(graph.plan);
  const auto peak = static_cast<uint32_t>(std::ranges::max_element(curve) - curve.begin());
  for (const MemoryPlan::Tensor& tensor : graph.plan.tensors) {
    if (tensor.first <= peak && peak <= tensor.last)
      costs[graph.graph][graph.plan.kernels[tensor.maker].node].bytesAtPeak += tensor.bytes;
  }
}

// Gives the time of all kernels.
double addTimes(Request& request, const std::string& run, CostsByGraph& costs) {
  const std::optional<RunProfile> profile = profileAmong(request, runFilesNear(request, run));
  if (!profile) return 0;
  KernelGraphs graphs = kernelGraphsAt(request, run);
  const auto nodes = nodesOfProfile(request, *profile, graphs);
  double total = 0;
  for (size_t at = 0; at < nodes.size(); ++at) {
    const double time = profile->times->kernels[at].total - profile->warmUpOf(at);
    total += time;
    if (const auto& node = nodes[at]) costs[node->graph][node->node].microseconds = time;
  }
  return total;
}

}  // namespace

std::vector<Annotation> query::annotations(Request& request, const AnnotationsArguments& arguments) {
  const std::string& file = arguments.at.path;
  const Source source = Source::open(file);
  if (request.workspace.isDump(file, request.task))
    throw BadRequest("annotations takes a source file, such as train.py, and " + file + " is a dump");
  std::string run = arguments.run.path.empty() ? file : arguments.run.path;
  if (!isFolder(run)) run = std::string(parentPath(run));

  const std::vector<GraphPlan> graphs = graphPlansAt(request, {run});
  const auto highest =
      std::ranges::max_element(graphs, {}, [](const GraphPlan& each) { return peakOf(each.plan); });
  CostsByGraph costs;
  addBytesAtPeak(*highest, costs);
  const double total = addTimes(request, run, costs);
  std::map<uint32_t, Annotation> lines;
  for (const GraphPlan& graph : graphs) {
    request.task.checkpoint();
    if (!graph.stage) continue;
    const OpenStage stage = request.open(*graph.stage);
    const GraphAnnotator annotator(stage, file);
    annotator.addTo(lines, costs[graph.graph]);
    if (annotator.hasLostLines())
      request.warnOnce(
          fmt::format("lines of {} that were changed since the run are left out", fileName(file)));
  }

  const std::string text = source.read(0, limits::kLineBytes);
  const std::vector<std::string_view> texts = split(text, '\n');
  std::vector<Annotation> result;
  for (auto& [number, line] : lines) {
    if (number > texts.size()) continue;
    static_cast<Place&>(line) = {file, number, 1};
    line.text = shortened(trim(texts[number - 1]), 200);
    line.shareOfTime = total > 0 ? line.microseconds.value_or(0) / total : 0;
    line.estimated = line.bytesAtPeak > 0 && highest->file.empty();
    result.push_back(std::move(line));
  }
  return result;
}

}  // namespace irnav
