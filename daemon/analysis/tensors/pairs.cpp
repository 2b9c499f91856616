#include "analysis/tensors/pairs.h"

#include <algorithm>

namespace irnav {
namespace {

bool haveOneProducer(const PairedRuns& runs, const Feed& good, const Feed& bad) {
  return bad.call != kNone && good.call != kNone && runs.partners[bad.call] == good.call &&
         good.result == bad.result;
}

Feed behindConversion(const GraphRun& run, const Feed& feed) {
  const KernelCall& call = run.calls[feed.call];
  return call.operands.empty() || call.operands[0].tensor == kNone ? Feed() : call.operands[0];
}

// Steps back on either side until both stand at one producer, or neither at a conversion.
OperandPair withoutConversions(const PairedRuns& runs, OperandPair pair) {
  const auto stepBack = [](const GraphRun& run, Feed& feed) {
    if (feed.call == kNone || run.calls[feed.call].role != Role::Conversion) return false;
    const Feed earlier = behindConversion(run, feed);
    if (earlier.tensor != kNone) feed = earlier;
    return earlier.tensor != kNone;
  };
  while (!haveOneProducer(runs, pair.good, pair.bad)) {
    const bool badIsAlone = pair.bad.call != kNone && runs.partners[pair.bad.call] == kNone;
    if (!(badIsAlone && stepBack(runs.bad, pair.bad)) && !stepBack(runs.good, pair.good)) break;
  }
  // An operand is its producer's result, which has been read already.
  if (haveOneProducer(runs, pair.good, pair.bad) &&
      pair.bad.result < runs.bad.calls[pair.bad.call].results.size() &&
      pair.good.result < runs.good.calls[pair.good.call].results.size()) {
    pair.good.tensor = runs.good.calls[pair.good.call].results[pair.good.result];
    pair.bad.tensor = runs.bad.calls[pair.bad.call].results[pair.bad.result];
  }
  return pair;
}

}  // namespace

std::vector<OperandPair> operandsOfPair(const PairedRuns& runs, CallId bad) {
  const std::vector<Feed>& ours = runs.bad.calls[bad].operands;
  const std::vector<Feed>& theirs = runs.good.calls[runs.partners[bad]].operands;
  // One run may say b + a for a + b. If the order matters, the results will show it.
  const auto crosses = [&](size_t slot) {
    return haveOneProducer(runs, theirs[1 - slot], ours[slot]) &&
           !haveOneProducer(runs, theirs[slot], ours[slot]);
  };
  const bool isSwapped = ours.size() == 2 && theirs.size() == 2 && (crosses(0) || crosses(1));
  std::vector<OperandPair> pairs;
  for (uint32_t slot = 0; slot < std::min(ours.size(), theirs.size()); ++slot)
    pairs.push_back(withoutConversions(runs, {slot, theirs[isSwapped ? 1 - slot : slot], ours[slot]}));
  return pairs;
}

std::vector<TensorPair> resultPairs(const PairedRuns& runs, CallId bad) {
  std::vector<TensorPair> pairs;
  if (runs.partners[bad] == kNone) return pairs;
  const KernelCall& ours = runs.bad.calls[bad];
  const KernelCall& theirs = runs.good.calls[runs.partners[bad]];
  // Only like kernels update like weights.
  const bool areAlike = ours.outputs == theirs.outputs && ours.results.size() == theirs.results.size();
  for (size_t at = 0; at < (areAlike ? ours.results.size() : std::min(ours.outputs, theirs.outputs)); ++at)
    pairs.emplace_back(theirs.results[at], ours.results[at]);
  return pairs;
}

}  // namespace irnav
