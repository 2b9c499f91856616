#include "analysis/tensors/divergence.h"

#include <algorithm>
#include <set>

namespace irnav {
namespace {

// Operands that are already rounded differently allow this many times the tolerance of one kernel.
constexpr double kAccumulation = 10;
// An error that is this many times its operands' is the kernel's own.
constexpr double kLeap = 100;
// A sum that nearly cancels keeps the absolute error of its terms, times about this much.
constexpr double kSummedError = 32;

class DivergenceSearch {
 public:
  DivergenceSearch(const PairedRuns& runs, Agreement& agreement)
      : runs_(runs), agreement_(agreement), earlier_(agreement), states_(runs.bad.calls.size()) {}

  std::vector<Divergence> run() {
    agreement_.firstInexact = kNone;
    for (CallId id = 0; id < states_.size(); ++id) judge(id);
    judgeReturned();
    dropHealed();
    std::ranges::stable_sort(found_, {}, [](const Divergence& each) {
      return std::tuple(each.kind == Kind::Drift, !each.isBeyond, each.bad);
    });
    return std::move(found_);
  }

 private:
  using Kind = Divergence::Kind;
  struct State {
    bool isOff = false;
    double tolerance = 0;  // It is 0 while the results are identical.
    double noise = 0;      // It is set for results that are nothing but rounding: how large that can be.
    bool isNumber = true;
    bool matters = false;
  };
  struct Operands {
    State inherited;
    double error = 0;
    double cancelled = 0;  // the difference that cancellation can leave
    bool isInexact = false;
    std::vector<Divergence> culprits;
  };

  double allowed(Scalar type, double inherited) const {
    return agreement_.setTolerance.value_or(std::max(toleranceOf(type), inherited));
  }

  State inheritedFrom(const Feed& feed) const {
    if (feed.call != kNone) return states_[feed.call];
    return {.tolerance = feed.kind == Feed::Kind::Constant ? 0 : earlier_.tolerance};
  }

  // For a kernel whose results cannot be compared.
  void passOn(CallId id) {
    const KernelCall& call = runs_.bad.calls[id];
    State& state = states_[id];
    for (const Feed& feed : call.operands) {
      const State from = inheritedFrom(feed);
      state = {state.isOff || from.isOff, std::max(state.tolerance, from.tolerance),
               std::max(state.noise, from.noise)};
    }
    if (call.role == Role::Conversion && call.results[0] != kNone)
      state.tolerance =
          std::max(state.tolerance, kAccumulation * toleranceOf(runs_.typeOfBad(call.results[0])));
  }

  Divergence blame(CallId id, const OperandPair& pair, const Deviation& deviation) const {
    Divergence found = {Kind::Rewired, id, runs_.partners[id], pair.slot};
    const Feed& feed = pair.bad;
    if (feed.call != kNone && runs_.partners[feed.call] == kNone) {
      found = {Kind::Added, feed.call, pair.good.call, kNone, pair.tensors()};
      if (pair.good.tensor == kNone) found.tensors = resultPairs(runs_, id)[0];
    } else if (feed.call == kNone && feed.kind == pair.good.kind) {
      found.kind = Kind::Upstream;
      if (feed.kind == Feed::Kind::Weight) found.kind = Kind::Weight;
      if (feed.kind == Feed::Kind::Input) found.kind = Kind::Input;
      if (deviation.error < kLeap * earlier_.largestError) found.kind = Kind::Drift;
      if (feed.kind == Feed::Kind::Constant) found.kind = Kind::Constant;
    }
    return found;
  }

  Operands judgeOperands(CallId id, const Deviation& results) const {
    Operands all;
    for (const OperandPair& pair : operandsOfPair(runs_, id)) {
      const Deviation deviation = runs_.deviation(pair.tensors());
      // The weights that an optimizer updates are its results. Those of a normalisation are also what it
      // reads.
      const bool isResult = pair.bad.isUpdated && runs_.bad.calls[id].operands[0].isUpdated;
      const State direct = inheritedFrom(runs_.bad.calls[id].operands[pair.slot]);
      const State from = inheritedFrom(pair.bad);
      if (deviation.kind != Deviation::Kind::Identical ||
          pair.bad.call != runs_.bad.calls[id].operands[pair.slot].call) {
        all.inherited.isOff |= from.isOff;
        all.inherited.tolerance = std::max({all.inherited.tolerance, from.tolerance, direct.tolerance});
        all.inherited.noise = std::max(all.inherited.noise, from.noise);
      }
      // What a branch or a loop is given is not dumped, but the graphs can still show that it is another
      // value.
      const bool isRewired = deviation.kind == Deviation::Kind::Unknown && !from.isOff &&
                             !runs_.changed[id] && (pair.bad.call == kNone) != (pair.good.call == kNone) &&
                             pair.bad.kind != pair.good.kind;
      if (isRewired) all.culprits.push_back(blame(id, pair, {.error = 1}));
      if (isResult || !deviation.isInexact() ||
          (runs_.changed[id] && deviation.kind == Deviation::Kind::Size))
        continue;
      all.isInexact = true;
      all.error = std::max(all.error, deviation.error);
      if (results.scale < deviation.scale / 10)
        all.cancelled = std::max(all.cancelled, kSummedError * deviation.largest);
      // Running statistics follow whatever else differs.
      if (pair.bad.isUpdated && (all.inherited.isOff || !all.culprits.empty())) continue;
      if (!from.isOff && from.noise == 0 && deviation.error > allowed(deviation.type, from.tolerance))
        all.culprits.push_back(blame(id, pair, deviation));
    }
    return all;
  }

  std::pair<TensorPair, Deviation> worstResult(CallId id) {
    std::pair<TensorPair, Deviation> worst;
    for (const TensorPair& pair : resultPairs(runs_, id)) {
      const Deviation deviation = runs_.deviation(pair);
      if (std::pair(deviation.error, deviation.kind) > std::pair(worst.second.error, worst.second.kind))
        worst = {pair, deviation};
    }
    agreement_.unpaired += runs_.partners[id] == kNone ? 1 : 0;
    agreement_.compared += worst.second.kind != Deviation::Kind::Unknown ? 1 : 0;
    agreement_.identical += worst.second.kind == Deviation::Kind::Identical ? 1 : 0;
    return worst;
  }

  void judge(CallId id) {
    const auto [tensors, results] = worstResult(id);
    State& state = states_[id];
    if (results.kind == Deviation::Kind::Unknown) passOn(id);
    state.isNumber = results.kind == Deviation::Kind::Unknown || isFloating(results.type);
    if (!results.isInexact()) return;
    agreement_.firstInexact = std::min(agreement_.firstInexact, id);

    Operands operands = judgeOperands(id, results);
    state.tolerance = std::max(operands.inherited.tolerance, kAccumulation * toleranceOf(results.type));
    const double tolerance =
        allowed(results.type, operands.isInexact ? state.tolerance : operands.inherited.tolerance);
    state.isOff = results.error > tolerance;
    const double noise = std::max(operands.cancelled, operands.inherited.noise);
    if (state.isOff && operands.culprits.empty() && !operands.inherited.isOff && !agreement_.setTolerance &&
        !runs_.changed[id] && results.kind == Deviation::Kind::Values && results.largest <= noise) {
      state.isOff = false;
      state.noise = noise;
    } else if (!state.isOff) {
      agreement_.tolerance = std::max(agreement_.tolerance, state.tolerance);
      agreement_.largestError = std::max(agreement_.largestError, results.error);
    }
    if (state.isOff && operands.culprits.empty() && !operands.inherited.isOff) {
      const double before =
          std::max(operands.error, operands.inherited.tolerance > 0 ? earlier_.largestError : 0);
      const bool isOwn = runs_.changed[id] || results.error > kLeap * before;
      operands.culprits.push_back({isOwn ? Kind::Kernel : Kind::Drift, id, runs_.partners[id]});
    }
    for (Divergence& culprit : operands.culprits) {
      if (culprit.kind != Kind::Added) culprit.tensors = tensors;
      culprit.tolerance = tolerance;
      culprit.isBeyond = state.isOff;
      if (state.isOff || (culprit.kind >= Kind::Weight && culprit.kind <= Kind::Constant)) report(culprit);
    }
  }

  // A kernel that only the bad run has may be the last, and so have no reader.
  void judgeReturned() {
    if (runs_.good.returned.size() != runs_.bad.returned.size()) return;
    for (size_t at = 0; at < runs_.bad.returned.size(); ++at) {
      const Feed& good = runs_.good.returned[at];
      const Feed& bad = runs_.bad.returned[at];
      if (bad.call == kNone || states_[bad.call].isOff || states_[bad.call].noise > 0 ||
          (good.call != kNone && runs_.partners[bad.call] == good.call))
        continue;
      const Deviation deviation = runs_.deviation({good.tensor, bad.tensor});
      const double tolerance = allowed(deviation.type, states_[bad.call].tolerance);
      if (deviation.error <= tolerance) continue;
      const Kind kind = runs_.partners[bad.call] == kNone ? Kind::Added : Kind::Rewired;
      states_[bad.call].isOff = true;
      report({kind, bad.call, good.call, kNone, {good.tensor, bad.tensor}, tolerance});
    }
  }

  // A parameter or an added kernel is listed once, however many read it.
  void report(const Divergence& found) {
    NodeId subject = found.kind == Kind::Added ? runs_.bad.calls[found.bad].node : kNone;
    if (found.kind == Kind::Added) states_[found.bad].isOff = true;
    if (found.slot != kNone && found.kind != Kind::Rewired)
      subject = operandsOfPair(runs_, found.bad)[found.slot].bad.node;
    if (subject == kNone || reported_.insert(subject).second) found_.push_back(found);
  }

  // Two ways to compute one thing differ on the way and meet again. Equal indices or flags prove no such
  // thing.
  void dropHealed() {
    for (const Feed& feed : runs_.bad.returned) {
      if (feed.call != kNone) states_[feed.call].matters = true;
    }
    for (auto id = static_cast<CallId>(states_.size()); id-- > 0;) {
      const KernelCall& call = runs_.bad.calls[id];
      State& state = states_[id];
      state.matters = state.isOff && (state.matters || !call.isRead || call.results.size() > call.outputs);
      for (const Feed& feed : call.operands) {
        if (feed.call != kNone && (state.matters || !state.isNumber)) states_[feed.call].matters = true;
      }
    }
    agreement_.healed += std::erase_if(found_, [&](const Divergence& found) {
      return found.isBeyond && !states_[found.bad].matters && found.kind != Kind::Weight &&
             found.kind != Kind::Input;
    });
  }

  const PairedRuns& runs_;
  Agreement& agreement_;
  const Agreement earlier_;
  std::vector<State> states_;
  std::vector<Divergence> found_;
  std::set<NodeId> reported_;
};

}  // namespace

double toleranceOf(Scalar type) {
  switch (partOf(type)) {
    case Scalar::BFloat16:
      return 1e-2;
    case Scalar::Float16:
      return 2e-3;
    case Scalar::Float32:
      return 1e-5;
    case Scalar::Float64:
      return 1e-10;
    default:
      return 0;
  }
}

std::vector<Divergence> divergencesOf(const PairedRuns& runs, Agreement& agreement) {
  return DivergenceSearch(runs, agreement).run();
}

}  // namespace irnav
