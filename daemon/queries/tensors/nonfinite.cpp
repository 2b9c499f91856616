#include "queries/tensors/nonfinite.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "model/abstract.h"
#include "queries/tensors/step_progress.h"
#include "support/error.h"

namespace irnav {
namespace {

// Each takes reading its operands again. When a dump starts after the fault, every weight is a cause.
constexpr size_t kUsualCauses = 20;

struct StepScan {
  std::vector<Specials> specials;
  std::vector<bool> unreadable;
};

// Reads the steps of one rank until a NaN or an infinity spreads.
class NonfiniteSearch {
 public:
  NonfiniteSearch(Request& request, DumpedRun& run, TensorProblems& problems, NonfiniteReport& report,
                  size_t limit)
      : request_(request), run_(run), problems_(problems), report_(report), limit_(limit) {}

  std::vector<NonfiniteCause> causes;
  std::vector<NonfiniteCause> absorbed;
  bool startsAtCollective = false;

  void readStep(int64_t number, StepProgress& progress) {
    const DumpedRun::Step step = run_.list(number);
    if (step.files.step().tensors.empty()) return;
    const StepScan scan = scanStep(step, progress);
    const TensorSpecials specials = {scan.specials, [&](TensorId tensor) {
                                       const auto values = run_.valuesOf(step, tensor);
                                       return values && values->hasNoFiniteValue();
                                     }};
    if (std::ranges::any_of(scan.specials, &Specials::any)) {
      const std::vector<GraphRun> runs = run_.runsOf(step, scan.unreadable);
      for (const GraphRun& each : runs) {
        if (causes.empty()) judge(step, each, specials);
        if (causes.empty() && runs.size() > 1) addBrokenParameters(step, each, specials, false);
      }
      for (const GraphRun& each : runs) {
        if (causes.empty()) addBrokenParameters(step, each, specials, true);
      }
    }
    for (const auto& [graph, folder] : run_.dump().steps.at(number)) {
      habits_[graph].hasRun = true;
      lastSteps_[graph] = number;
    }
    report_.steps.insert(number);
  }

 private:
  using Fate = NonfiniteOrigin::Fate;

  // The shape of each kernel's one output, where the graph fixes it.
  std::vector<std::optional<int64_t>> sizesOf(const DumpedRun::Step& step) {
    std::vector<std::optional<int64_t>> sizes(step.nodes.size());
    std::map<int64_t, std::optional<OpenStage>> stages;
    for (size_t at = 0; at < sizes.size(); ++at) {
      if (step.nodes[at] == kNone) continue;
      const int64_t graph = step.files.step().kernels[at].graph;
      auto& stage = stages[graph];
      if (!stage) stage = run_.stage(graph);
      const auto shape =
          stage ? parseShape(stage->traits().nodes[step.nodes[at]].shape.text()) : std::nullopt;
      if (shape) sizes[at] = elementCount(*shape);
    }
    return sizes;
  }

  StepScan scanStep(const DumpedRun::Step& step, StepProgress& progress) {
    const std::vector<DumpedStep::Tensor>& tensors = step.files.step().tensors;
    const auto sizes = sizesOf(step);
    StepScan scan = {std::vector<Specials>(tensors.size()), std::vector<bool>(tensors.size())};
    std::mutex mutex;
    std::atomic<uint64_t> bytes = 0;
    std::atomic<size_t> mislabelled = 0;
    progress.forEach(tensors.size(), [&](size_t at) {
      const auto id = static_cast<TensorId>(at);
      try {
        const TensorScan read = scanTensor({step.files, id}, request_.task);
        scan.specials[at] = read.specials;
        bytes += read.bytes;
        mislabelled += read.isMislabelled ? 1 : 0;
        const auto& size = sizes[tensors[at].kernel];
        if (tensors[at].side == DumpedStep::Side::Output && size && read.shape &&
            step.files.layoutOf(id).empty() && elementCount(*read.shape) != size) {
          problems_.add(fmt::format("{} has the shape {}, which its node has not: it may be of another run",
                                    step.files.placeOf(id).path, formatShape(*read.shape)));
        }
      } catch (const Error& error) {
        request_.task.checkpoint();
        problems_.add(error.what());
        const std::scoped_lock lock(mutex);
        scan.unreadable[at] = true;
      }
    });
    const auto unreadable = static_cast<size_t>(std::ranges::count(scan.unreadable, true));
    report_.tensors += tensors.size() - unreadable;
    report_.unreadable += unreadable;
    report_.bytes += bytes;
    report_.mislabelled += mislabelled;
    if (const ValueRange* row = step.files.rowOf(0);
        row != nullptr && !row->counted && !row->specials().any()) {
      request_.warnOnce(
          R"(the statistics do not count NaNs and infinities, so some may not show: add "nan count", )"
          R"("positive inf count" and "negative inf count" to "statistic_category")");
    }
    return scan;
  }

  void judge(const DumpedRun::Step& step, const GraphRun& run, const TensorSpecials& specials) {
    const std::vector<NonfiniteOrigin> origins = nonfiniteOrigins(run, specials, habits_[run.graph]);
    const bool spreads = std::ranges::find(origins, Fate::Spreads, &NonfiniteOrigin::fate) != origins.end();
    for (const NonfiniteOrigin& origin : origins) {
      const bool isCause = spreads && (causes.empty() || origin.fate == Fate::Spreads);
      const std::string& kernel = step.files.step().kernels[run.calls[origin.call].kernel].name;
      if (!isCause && !listed_.emplace(run.graph, kernel, origin.slot).second) continue;
      std::vector<NonfiniteCause>& list = isCause ? causes : absorbed;
      if (!isCause && origin.fate == Fate::Mask) {
        if (report_.masks.size() < kUsualCauses)
          report_.masks.push_back(outlineOf(step, run, origin, specials));
      } else if (list.size() < limit_) {
        list.push_back(causeOf(step, run, origin, specials, list.empty()));
      } else {
        ++report_.omitted;
      }
    }
    startsAtCollective = spreads && run.calls[origins[0].call].role == Role::Collective;
  }

  // The dump may hold none of the kernels that wrote a weight, and does not show what a branch or a loop is
  // given.
  void addBrokenParameters(const DumpedRun::Step& step, const GraphRun& run, const TensorSpecials& specials,
                           bool weights) {
    const GraphHabits& habits = habits_[run.graph];
    for (const auto& [node, tensor] : run.parameters) {
      const Specials held = specials.of(tensor);
      if (node == kNone || (!held.nan && !held.above) || habits.absorbed.contains(node) ||
          causes.size() >= limit_)
        continue;
      NonfiniteCause cause = {run_.nodeOf(run.graph, node),
                              weights ? NonfiniteOrigin::Kind::Weight : NonfiniteOrigin::Kind::Input,
                              Fate::Spreads,
                              step.files.step().number,
                              0,
                              run_.dump().rank};
      cause.values = run_.valuesOf(step, tensor).value_or(TensorValues());
      if (cause.weight == weights) causes.push_back(std::move(cause));
    }
  }

  NonfiniteCause outlineOf(const DumpedRun::Step& step, const GraphRun& run, const NonfiniteOrigin& origin,
                           const TensorSpecials& specials) {
    NonfiniteCause cause = {run_.nodeOf(step, run, origin.call, origin.tensor),
                            origin.kind,
                            origin.fate,
                            step.files.step().number,
                            run.round,
                            run_.dump().rank};
    if (origin.slot != kNone) cause.slot = origin.slot;
    const Spread spread = spreadOf(run, specials, origin);
    cause.reached = spread.kernels;
    cause.reachesResult = spread.isReturned;
    const auto stage = run_.stage(run.graph);
    for (const NodeId weight : spread.weights) {
      if (stage) cause.weights.emplace_back(stage->traits().nodes[weight].debugName.text());
    }
    if (origin.fate != Fate::Spreads && spread.absorber != kNone)
      cause.absorber = run_.nodeOf(step, run, spread.absorber);
    return cause;
  }

  NonfiniteCause causeOf(const DumpedRun::Step& step, const GraphRun& run, const NonfiniteOrigin& origin,
                         const TensorSpecials& specials, bool looksBack) {
    NonfiniteCause cause = outlineOf(step, run, origin, specials);
    cause.values = run_.valuesOf(step, origin.tensor).value_or(TensorValues());
    const KernelCall& call = run.calls[origin.call];
    for (uint32_t slot = 0; slot < call.operands.size(); ++slot) {
      const Feed& feed = call.operands[slot];
      if (feed.tensor != kNone || feed.node != kNone)
        cause.operands.push_back({run_.operandOf(step, run.graph, slot, feed)});
    }
    if (looksBack && lastSteps_.contains(run.graph) && run.round == 0)
      addEarlierValues(cause, run.graph, step.files.step().kernels[call.kernel].name);
    return cause;
  }

  // They show whether an operand has been growing, or jumped.
  void addEarlierValues(NonfiniteCause& cause, int64_t graph, std::string_view kernel) {
    cause.earlierStep = lastSteps_[graph];
    const DumpedRun::Step earlier = run_.list(lastSteps_[graph], kernel);
    for (const GraphRun& run : run_.runsOf(earlier)) {
      if (run.graph != graph || run.round > 0 || run.calls.empty()) continue;
      for (NonfiniteOperand& operand : cause.operands) {
        if (operand.slot < run.calls[0].operands.size() && operand.kind != Feed::Kind::Constant)
          operand.earlier = run_.valuesOf(earlier, run.calls[0].operands[operand.slot].tensor);
      }
    }
  }

  Request& request_;
  DumpedRun& run_;
  TensorProblems& problems_;
  NonfiniteReport& report_;
  size_t limit_;
  std::map<int64_t, GraphHabits> habits_;
  std::map<int64_t, int64_t> lastSteps_;
  std::set<std::tuple<int64_t, std::string, uint32_t>> listed_;
};

}  // namespace

NonfiniteReport query::nonfinite(Request& request, const NonfiniteArguments& arguments) {
  const std::vector<tensors::TensorDump> dumps = tensorDumpsOfRun(request, arguments.at.path, arguments.rank);
  const size_t limit = arguments.limit > 0 ? limitOf(arguments.limit) : kUsualCauses;
  NonfiniteReport report;
  report.folder = dumps[0].top;
  report.ranks = dumps.size();
  TensorProblems problems;
  StepProgress progress(request.task, "reading tensors", dumps, arguments.step);
  // A collective hands on what another rank made, so such a start comes after the others of its step.
  std::map<std::tuple<int64_t, bool, size_t>, std::vector<NonfiniteCause>> byRank;
  std::vector<NonfiniteCause> absorbed;
  for (const tensors::TensorDump& dump : dumps) {
    DumpedRun run(request, arguments.at.path, dump, problems);
    NonfiniteSearch search(request, run, problems, report, limit);
    for (auto step = dump.steps.lower_bound(arguments.step.value_or(0)); step != dump.steps.end(); ++step) {
      if (!byRank.empty() && step->first > std::get<0>(byRank.begin()->first)) break;
      search.readStep(step->first, progress);
      if (search.causes.empty()) continue;
      const auto key = std::tuple(step->first, search.startsAtCollective, byRank.size());
      byRank[key] = std::exchange(search.causes, {});
    }
    if (absorbed.empty()) absorbed = std::move(search.absorbed);
    run.warnOfWhatWasSkipped();
  }
  problems.passOn(request);
  if (report.tensors == 0) {
    throw Error(fmt::format("no tensor in {} could be read: {}", report.folder,
                            problems.firstOr("its steps are empty")));
  }
  for (auto& [key, causes] : byRank) {
    if (std::get<0>(key) == std::get<0>(byRank.begin()->first))
      std::ranges::move(causes, std::back_inserter(report));
  }
  if (!report.empty()) {
    const auto next = dumps[0].steps.upper_bound(report[0].step);
    if (next != dumps[0].steps.end()) report.nextStep = next->first;
  }
  std::ranges::move(absorbed, std::back_inserter(report));
  for (; report.size() > limit; report.pop_back()) ++report.omitted;
  return report;
}

}  // namespace irnav
