#include "queries/tensors/diverge.h"

#include <fmt/format.h>

#include <algorithm>

#include "queries/tensors/run_pairing.h"
#include "queries/tensors/step_progress.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

// Each takes reading its operands again. Between two seeds, every weight is a cause.
constexpr size_t kUsualDivergences = 20;

// The deviations between the tensors of one step in two runs. Each pair is read once.
class StepDeviations {
 public:
  StepDeviations(const DumpedRun::Step& good, const DumpedRun::Step& bad, TensorProblems& problems,
                 const Task& task)
      : good_(good), bad_(bad), problems_(problems), task_(task) {}

  Deviation of(TensorPair pair) {
    const auto [entry, isNew] = known_.try_emplace(pair);
    if (isNew) entry->second = compare(pair);
    return entry->second;
  }

  // `forEach` is given a count and the work for one index.
  template <typename ForEach>
  void readAhead(const std::vector<TensorPair>& pairs, const ForEach& forEach) {
    std::vector<std::pair<const TensorPair, Deviation>*> unread;
    for (const TensorPair& pair : pairs) {
      if (const auto [entry, isNew] = known_.try_emplace(pair); isNew) unread.push_back(&*entry);
    }
    forEach(unread.size(), [&](size_t at) { unread[at]->second = compare(unread[at]->first); });
  }

 private:
  Deviation compare(TensorPair pair) const {
    if (pair.first == kNone || pair.second == kNone) return {};
    try {
      return compareTensors({good_.files, pair.first}, {bad_.files, pair.second}, task_);
    } catch (const Error& error) {
      task_.checkpoint();
      problems_.add(error.what());
      return {};
    }
  }

  const DumpedRun::Step& good_;
  const DumpedRun::Step& bad_;
  TensorProblems& problems_;
  const Task& task_;
  std::map<TensorPair, Deviation> known_;
};

// Compares the steps of one rank until a kernel is beyond its tolerance.
class RankComparison {
 public:
  RankComparison(Request& request, const DivergeArguments& arguments, const tensors::TensorDump& good,
                 const tensors::TensorDump& bad, TensorProblems& problems, DivergeReport& report)
      : request_(request),
        good_(request, arguments.from.path, good, problems),
        bad_(request, arguments.to.path, bad, problems),
        pairing_(request, good_, bad_),
        problems_(problems),
        report_(report),
        limit_(arguments.limit > 0 ? limitOf(arguments.limit) : kUsualDivergences),
        agreement_{arguments.tolerance} {}

  std::vector<DivergentKernel> found;
  std::optional<int64_t> partedAt;

  void compareStep(int64_t number, StepProgress& progress) {
    const Steps steps = {good_.list(number), bad_.list(number)};
    const std::vector<GraphRun> goodRuns = good_.runsOf(steps.good);
    const std::vector<GraphRun> badRuns = bad_.runsOf(steps.bad);
    StepDeviations deviations(steps.good, steps.bad, problems_, request_.task);
    std::map<std::pair<std::optional<int64_t>, uint32_t>, const GraphRun*> goodByRound;
    for (const GraphRun& run : goodRuns) goodByRound[{run.graph, run.round}] = &run;
    std::vector<PairedRuns> paired;
    for (const GraphRun& bad : badRuns) {
      const auto good = goodByRound.find({pairing_.goodGraphOf(bad.graph), bad.round});
      if (good == goodByRound.end()) continue;
      pairing_.pairCalls(paired.emplace_back(
          PairedRuns{*good->second,
                     bad,
                     {},
                     {},
                     [&](TensorPair pair) { return deviations.of(pair); },
                     [&](TensorId tensor) { return steps.bad.files.namedType(tensor); }}));
    }
    readAhead(paired, deviations, progress);
    for (const PairedRuns& runs : paired) {
      if (!partedAt) judge(steps, runs);
    }
    if (!paired.empty()) report_.steps.insert(number);
    if (!partedAt && paired.size() != std::max(goodRuns.size(), badRuns.size()) &&
        !std::exchange(hasWarned_, true)) {
      request_.warnings.push_back(
          fmt::format("in step {}, the good run ran {} and the bad one {}, of which {} could be paired",
                      number, counted(goodRuns.size(), "graph"), badRuns.size(), paired.size()));
    }
  }

  void finish() {
    good_.warnOfWhatWasSkipped();
    bad_.warnOfWhatWasSkipped();
    report_.compared += agreement_.compared;
    report_.identical += agreement_.identical;
    report_.unpaired += agreement_.unpaired;
    report_.healed += agreement_.healed;
    report_.largestError = std::max(report_.largestError, agreement_.largestError);
  }

 private:
  struct Steps {
    DumpedRun::Step good;
    DumpedRun::Step bad;
  };

  // Operands are read only where the results are not identical.
  void readAhead(const std::vector<PairedRuns>& paired, StepDeviations& deviations, StepProgress& progress) {
    std::vector<TensorPair> pairs;
    for (const PairedRuns& runs : paired) {
      for (CallId id = 0; id < runs.partners.size(); ++id)
        std::ranges::copy(resultPairs(runs, id), std::back_inserter(pairs));
    }
    deviations.readAhead(pairs, [&](size_t count, const auto& work) { progress.forEach(count, work); });
    pairs.clear();
    const auto isInexact = [&](TensorPair pair) { return deviations.of(pair).isInexact(); };
    for (const PairedRuns& runs : paired) {
      for (CallId id = 0; id < runs.partners.size(); ++id) {
        if (std::ranges::none_of(resultPairs(runs, id), isInexact)) continue;
        for (const OperandPair& pair : operandsOfPair(runs, id)) pairs.push_back(pair.tensors());
      }
    }
    deviations.readAhead(pairs,
                         [&](size_t count, const auto& work) { parallelFor(count, request_.task, work); });
  }

  void judge(const Steps& steps, const PairedRuns& runs) {
    const std::vector<Divergence> divergences = divergencesOf(runs, agreement_);
    for (const Divergence& divergence : divergences) {
      if (divergence.isBeyond) partedAt = steps.bad.files.step().number;
      if (!divergence.isBeyond && !small_.emplace(runs.bad.graph, runs.bad.calls[divergence.bad].node).second)
        continue;
      if (found.size() < limit_) {
        found.push_back(kernelOf(steps, runs, divergence));
      } else {
        ++report_.omitted;
      }
    }
    if (const CallId first = agreement_.firstInexact; first != kNone && !report_.firstInexact) {
      report_.firstInexact = {bad_.nodeOf(steps.bad, runs.bad, first), Divergence::Kind::Drift,
                              steps.bad.files.step().number, runs.bad.round, bad_.dump().rank};
    }
  }

  DivergentKernel kernelOf(const Steps& steps, const PairedRuns& runs, const Divergence& divergence) {
    DivergentKernel kernel = {bad_.nodeOf(steps.bad, runs.bad, divergence.bad, divergence.tensors.second),
                              divergence.kind, steps.bad.files.step().number, runs.bad.round,
                              bad_.dump().rank};
    if (divergence.good != kNone)
      kernel.counterpart = good_.nodeOf(steps.good, runs.good, divergence.good, divergence.tensors.first);
    kernel.deviation = runs.deviation(divergence.tensors);
    kernel.tolerance = divergence.tolerance;
    kernel.isBeyond = divergence.isBeyond;
    kernel.isCollective = runs.bad.calls[divergence.bad].role == Role::Collective;
    if (divergence.slot != kNone) kernel.slot = divergence.slot;
    kernel.goodValues = good_.valuesOf(steps.good, divergence.tensors.first);
    kernel.values = bad_.valuesOf(steps.bad, divergence.tensors.second);
    if (runs.partners[divergence.bad] == kNone) {
      const std::vector<Feed>& feeds = runs.bad.calls[divergence.bad].operands;
      for (uint32_t slot = 0; slot < feeds.size(); ++slot) {
        if (feeds[slot].tensor != kNone)
          kernel.operands.push_back({bad_.operandOf(steps.bad, runs.bad.graph, slot, feeds[slot])});
      }
      return kernel;
    }
    kernel.differences = pairing_.differences(runs, runs.partners[divergence.bad], divergence.bad);
    for (const OperandPair& pair : operandsOfPair(runs, divergence.bad)) {
      if (pair.bad.tensor == kNone && pair.bad.node == kNone) continue;
      kernel.operands.push_back({bad_.operandOf(steps.bad, runs.bad.graph, pair.slot, pair.bad),
                                 good_.operandOf(steps.good, runs.good.graph, pair.slot, pair.good),
                                 runs.deviation(pair.tensors())});
    }
    return kernel;
  }

  Request& request_;
  DumpedRun good_;
  DumpedRun bad_;
  RunPairing pairing_;
  TensorProblems& problems_;
  DivergeReport& report_;
  size_t limit_;
  Agreement agreement_;
  std::set<std::pair<int64_t, NodeId>> small_;  // listed while within the tolerance
  bool hasWarned_ = false;
};

// Keeps the ranks and the steps that both runs have, in the same places.
void keepShared(Request& request, std::vector<tensors::TensorDump>& good,
                std::vector<tensors::TensorDump>& bad) {
  const auto extentOf = [](const std::vector<tensors::TensorDump>& dumps) {
    return fmt::format("{} has steps {} to {} of {}", dumps[0].top, dumps[0].steps.begin()->first,
                       dumps[0].steps.rbegin()->first, counted(dumps.size(), "rank"));
  };
  const std::string extents = fmt::format("{}, and {}", extentOf(good), extentOf(bad));
  // Two folders of one rank each were named to be compared, whichever ranks they are.
  const bool byRank = good.size() > 1 || bad.size() > 1;
  size_t dropped = 0;
  for (auto [ours, theirs] : {std::pair(&good, &bad), std::pair(&bad, &good)}) {
    for (tensors::TensorDump& dump : *ours) {
      const auto other =
          byRank ? std::ranges::find(*theirs, dump.rank, &tensors::TensorDump::rank) : theirs->begin();
      dropped += std::erase_if(dump.steps, [isMissing = other == theirs->end(), other](const auto& step) {
        return isMissing || !other->steps.contains(step.first);
      });
    }
    std::erase_if(*ours, [](const tensors::TensorDump& dump) { return dump.steps.empty(); });
  }
  if (bad.empty()) throw Error("the runs have no dumped step in common: " + extents);
  if (dropped > 0)
    request.warnOnce("only the steps and ranks that both runs dumped are compared: " + extents);
}

}  // namespace

const DivergentOperand* DivergentKernel::culprit() const {
  const auto found = std::ranges::find(operands, slot, &DivergentOperand::slot);
  return found == operands.end() ? nullptr : &*found;
}

DivergeReport query::diverge(Request& request, const DivergeArguments& arguments) {
  std::vector<tensors::TensorDump> good = tensorDumpsOfRun(request, arguments.from.path, arguments.rank);
  std::vector<tensors::TensorDump> bad = tensorDumpsOfRun(request, arguments.to.path, arguments.rank);
  if (good[0].folder == bad[0].folder && arguments.from.path != arguments.to.path)
    request.warnOnce(fmt::format("both paths lead to the tensors in {}", good[0].top));
  keepShared(request, good, bad);
  DivergeReport report;
  report.ranks = bad.size();
  TensorProblems problems;
  StepProgress progress(request.task, "comparing tensors", bad, arguments.step);
  std::optional<int64_t> partedAt;
  for (size_t rank = 0; rank < bad.size(); ++rank) {
    RankComparison comparison(request, arguments, good[rank], bad[rank], problems, report);
    for (auto step = bad[rank].steps.lower_bound(arguments.step.value_or(0)); step != bad[rank].steps.end();
         ++step) {
      if (partedAt && step->first > *partedAt) break;
      comparison.compareStep(step->first, progress);
      if (comparison.partedAt) partedAt = comparison.partedAt;
    }
    comparison.finish();
    std::ranges::move(comparison.found, std::back_inserter(report));
  }
  problems.passOn(request);
  if (report.compared == 0) {
    throw Error(fmt::format("no dumped kernel of {} could be compared with one of {}: {}", bad[0].top,
                            good[0].top, problems.firstOr("they may be of different networks")));
  }
  if (report.unpaired > 2 * report.compared)
    request.warnOnce("most kernels have no counterpart: the runs may be of different networks");
  std::erase_if(report, [&](const DivergentKernel& kernel) { return partedAt && kernel.step > *partedAt; });
  std::ranges::stable_sort(report, {}, [](const DivergentKernel& kernel) {
    return std::tuple(kernel.cause == Divergence::Kind::Drift, !kernel.isBeyond, kernel.step,
                      kernel.isCollective);
  });
  if (const auto next = bad[0].steps.upper_bound(partedAt.value_or(INT64_MAX)); next != bad[0].steps.end())
    report.nextStep = next->first;
  return report;
}

}  // namespace irnav
