#include "analysis/tensors/origins.h"

#include <algorithm>
#include <map>

namespace irnav {
namespace {

using Fate = NonfiniteOrigin::Fate;

// How much is wrong with a tensor. The worst operand of a kernel sets the least for its results.
enum class Taint : uint8_t {
  Finite,
  Mask,     // It has only infinities that are surely intended.
  Suspect,  // It has only infinities that may be, which shows by where they end.
  Broken,
};

Specials specialsOfResults(const KernelCall& call, const TensorSpecials& specials) {
  Specials all;
  for (const TensorId result : call.results) all.add(specials.of(result));
  return all;
}

bool isOnlyBelow(Specials held) { return !held.nan && !held.above; }

NonfiniteOrigin::Kind originKindOf(Feed::Kind feed) {
  if (feed == Feed::Kind::Constant) return NonfiniteOrigin::Kind::Constant;
  if (feed == Feed::Kind::Weight) return NonfiniteOrigin::Kind::Weight;
  return feed == Feed::Kind::Input ? NonfiniteOrigin::Kind::Input : NonfiniteOrigin::Kind::Upstream;
}

class OriginSearch {
 public:
  OriginSearch(const GraphRun& run, const TensorSpecials& specials, GraphHabits& habits)
      : run_(run), specials_(specials), habits_(habits), states_(run.calls.size()) {}

  std::vector<NonfiniteOrigin> run() {
    for (CallId id = 0; id < states_.size(); ++id) taint(id);
    markEscapes();
    return ranked(judged());
  }

 private:
  using Kind = NonfiniteOrigin::Kind;
  struct State {
    Taint operands = Taint::Finite;
    Taint results = Taint::Finite;
    bool escapes = false;
    bool precedesCause = false;
  };
  struct Candidate {
    NonfiniteOrigin origin;
    Taint taint = Taint::Broken;
    NodeId key = kNone;
  };

  Taint taintOfNew(Specials held, NodeId key) const {
    if (!isOnlyBelow(held)) return Taint::Broken;
    return habits_.masks.contains(key) ? Taint::Mask : Taint::Suspect;
  }

  bool isHandedOn(const Feed& feed) const {
    return feed.call != kNone && states_[feed.call].results != Taint::Finite;
  }

  Taint taintOfOperand(CallId id, uint32_t slot) {
    const Feed& feed = run_.calls[id].operands[slot];
    const Specials held = specials_.of(feed.tensor);
    if (feed.isUpdated || !held.any()) return Taint::Finite;
    if (isHandedOn(feed)) return states_[feed.call].results;
    const Kind kind = originKindOf(feed.kind);
    Candidate candidate = {
        {kind, Fate::Absorbed, id, slot, feed.tensor}, taintOfNew(held, feed.node), feed.node};
    if (kind == Kind::Constant) candidate.key = run_.calls[id].node;
    if ((kind == Kind::Constant && !held.nan) || (kind == Kind::Upstream && isOnlyBelow(held)))
      candidate.taint = Taint::Mask;
    // A constant that leaves no trace, as the open end of a clamp, is not worth a word.
    if (kind != Kind::Constant || specialsOfResults(run_.calls[id], specials_).any())
      candidates_.push_back(candidate);
    return candidate.taint;
  }

  void taint(CallId id) {
    const KernelCall& call = run_.calls[id];
    State& state = states_[id];
    Specials read;
    uint32_t worstSlot = kNone;
    for (uint32_t slot = 0; slot < call.operands.size(); ++slot) {
      const Taint operand = taintOfOperand(id, slot);
      if (operand != Taint::Finite) read.add(specials_.of(call.operands[slot].tensor));
      if (operand > state.operands) worstSlot = slot;
      state.operands = std::max(state.operands, operand);
    }
    const Specials made = specialsOfResults(call, specials_);
    if (!made.any()) return;
    const bool isWorse = made.nan || (made.above && made.below && !(read.above && read.below));
    if (state.operands == Taint::Finite) {
      state.results = taintOfNew(made, call.node);
    } else {
      state.results = isWorse ? Taint::Broken : state.operands;
      if (state.operands != Taint::Mask || !isWorse) return;
    }
    const TensorId first =
        *std::ranges::find_if(call.results, [&](TensorId result) { return specials_.of(result).any(); });
    const Kind kind = state.operands == Taint::Mask ? Kind::FromMask : Kind::Computed;
    candidates_.push_back({{kind, Fate::Absorbed, id, worstSlot, first}, state.results, call.node});
  }

  // Whether an operand with this taint is to blame for what becomes of the kernel's results.
  bool escapesThrough(Taint operand, CallId reader) const {
    const State& state = states_[reader];
    return state.escapes && operand == state.operands &&
           (operand != Taint::Mask || state.results == Taint::Mask);
  }

  void markEscapes() {
    for (const Feed& feed : run_.returned) {
      if (!isHandedOn(feed) || !specials_.of(feed.tensor).any()) continue;
      // Masked scores may be what a network gives. A loss that is nothing but infinite is not.
      State& state = states_[feed.call];
      state.escapes =
          state.escapes || state.results != Taint::Mask || specials_.hasNoFiniteValue(feed.tensor);
    }
    for (auto id = static_cast<CallId>(states_.size()); id-- > 0;) {
      const KernelCall& call = run_.calls[id];
      const bool breaksWeight = std::ranges::any_of(
          call.operands, [&](const Feed& feed) { return feed.isUpdated && specials_.of(feed.tensor).any(); });
      if (states_[id].results > Taint::Mask && (breaksWeight || !call.isRead)) states_[id].escapes = true;
      for (const Feed& feed : call.operands) {
        if (isHandedOn(feed) && specials_.of(feed.tensor).any() &&
            escapesThrough(states_[feed.call].results, id))
          states_[feed.call].escapes = true;
      }
    }
  }

  Fate fateOf(const Candidate& candidate) const {
    const NonfiniteOrigin& origin = candidate.origin;
    const bool isMade = origin.kind <= Kind::FromMask;
    if (isMade ? states_[origin.call].escapes : escapesThrough(candidate.taint, origin.call))
      return Fate::Spreads;
    const bool isUsual = candidate.taint == Taint::Suspect && (!isMade || !habits_.hasRun);
    return candidate.taint == Taint::Mask || isUsual ? Fate::Mask : Fate::Absorbed;
  }

  // A parameter is listed once, at its first reader.
  std::vector<Candidate> judged() const {
    std::vector<Candidate> kept;
    std::map<NodeId, size_t> parameters;
    bool hasCause = false;
    for (Candidate candidate : candidates_) {
      NonfiniteOrigin& origin = candidate.origin;
      origin.fate = fateOf(candidate);
      // Some kernels never write the spare outputs that they keep for their gradient.
      const bool isSpare =
          origin.kind == Kind::Computed && origin.tensor != run_.calls[origin.call].results[0];
      if (isSpare && origin.fate != Fate::Spreads) continue;
      if (origin.kind == Kind::Upstream && (hasCause || origin.fate != Fate::Spreads)) continue;
      hasCause = hasCause || origin.fate == Fate::Spreads;
      if (origin.kind == Kind::Weight || origin.kind == Kind::Input) {
        const auto [first, isNew] = parameters.try_emplace(candidate.key, kept.size());
        if (!isNew) {
          kept[first->second].origin.fate = std::min(kept[first->second].origin.fate, origin.fate);
          continue;
        }
      }
      kept.push_back(candidate);
    }
    return kept;
  }

  // An overflow that is absorbed can still leave the zero by which a later kernel divides.
  std::vector<NonfiniteOrigin> ranked(std::vector<Candidate> candidates) {
    for (const Candidate& candidate : candidates)
      states_[candidate.origin.call].precedesCause |= candidate.origin.fate == Fate::Spreads;
    for (auto id = static_cast<CallId>(states_.size()); id-- > 0;) {
      for (const Feed& feed : run_.calls[id].operands) {
        if (feed.call != kNone && states_[id].precedesCause) states_[feed.call].precedesCause = true;
      }
    }
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
      const bool isNewAndUpstream = states_[candidate.origin.call].precedesCause &&
                                    !habits_.absorbed.contains(candidate.key) &&
                                    !specials_.of(candidate.origin.tensor).nan;
      return candidate.origin.fate == Fate::Absorbed && isNewAndUpstream ? Fate::Spreads
                                                                         : candidate.origin.fate;
    });
    std::vector<NonfiniteOrigin> origins;
    for (const Candidate& candidate : candidates) {
      origins.push_back(candidate.origin);
      if (candidate.key != kNone && candidate.origin.fate != Fate::Spreads)
        (candidate.origin.fate == Fate::Mask ? habits_.masks : habits_.absorbed).insert(candidate.key);
    }
    habits_.hasRun = true;
    return origins;
  }

  const GraphRun& run_;
  const TensorSpecials& specials_;
  GraphHabits& habits_;
  std::vector<State> states_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<NonfiniteOrigin> nonfiniteOrigins(const GraphRun& run, const TensorSpecials& specials,
                                              GraphHabits& habits) {
  return OriginSearch(run, specials, habits).run();
}

Spread spreadOf(const GraphRun& run, const TensorSpecials& specials, const NonfiniteOrigin& origin) {
  const bool isParameter =
      origin.kind == NonfiniteOrigin::Kind::Weight || origin.kind == NonfiniteOrigin::Kind::Input;
  const NodeId parameter = isParameter ? run.calls[origin.call].operands[origin.slot].node : kNone;
  std::vector<bool> reached(run.calls.size());
  const auto carries = [&](const Feed& feed) {
    return specials.of(feed.tensor).any() &&
           (feed.call != kNone ? reached[feed.call] : isParameter && feed.node == parameter);
  };
  Spread spread;
  for (CallId id = origin.call; id < run.calls.size(); ++id) {
    const KernelCall& call = run.calls[id];
    if (id != origin.call && std::ranges::none_of(call.operands, carries)) continue;
    reached[id] = specialsOfResults(call, specials).any();
    if (!reached[id]) spread.absorber = std::min(spread.absorber, id);
    if (reached[id] && id != origin.call) ++spread.kernels;
    for (const Feed& feed : call.operands) {
      if (feed.isUpdated && specials.of(feed.tensor).any()) spread.weights.push_back(feed.node);
    }
  }
  spread.isReturned = std::ranges::any_of(run.returned, carries);
  return spread;
}

}  // namespace irnav
