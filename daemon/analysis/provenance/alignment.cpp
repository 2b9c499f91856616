#include "analysis/provenance/alignment.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace irnav {
namespace {

constexpr size_t kMostCandidates = 256;
constexpr size_t kFewUsers = 8;
constexpr size_t kMostCarriers = 8;
// How many steps in a row the compiler may have dropped, and how far we search for the next one that it kept.
constexpr size_t kLongestGap = 6;
constexpr size_t kMostSearched = 400;

bool holds(const Steps& steps, StepId step) { return std::ranges::binary_search(steps, step); }

class Aligner {
 public:
  Aligner(const Unfolded& written, const Unfolded& later, const Task& task)
      : written_(written),
        later_(later),
        task_(task),
        found_(later.execution.steps.size()),
        carriers_(found_.size()) {
    for (StepId step = 0; step < written.execution.steps.size(); ++step) {
      byLook_[lookOf(written, step)].push_back(step);
      for (const Execution::Input& input : written.execution.inputsOf(step)) {
        if (written.execution.users[input.step].size() > kFewUsers)
          usersByOperator_[mix(input.step, written.op(step).hash())].push_back(step);
      }
    }
  }

  std::vector<Counterparts> run() && {
    for (StepId step = 0; step < found_.size(); ++step) {
      if (step % 1024 == 0) task_.checkpoint();
      if (later_.traits(step).backward) continue;
      found_[step] = later_.role(step) == Role::Parameter ? findParameter(step) : findOperation(step);
      noteCarriers(step);
    }
    narrowByUsers();
    separateTwins();
    return std::move(found_);
  }

 private:
  // How well a candidate fits. Data flow counts first.
  struct Fit {
    int flow = 0;
    bool isExact = true;  // every input that is known is the candidate's own
    bool sameConstants = false;
    bool sameBranch = false;
    bool samePath = false;
    bool sameShape = false;

    // The compiler merges equal steps from anywhere, so where all else is equal, the path says nothing.
    auto rank() const { return std::tuple(flow, sameConstants, sameBranch, isExact || samePath, sameShape); }
  };

  static Hash lookOf(const Unfolded& side, StepId step) {
    const NodeTraits& traits = side.traits(step);
    if (side.role(step) != Role::Parameter) return mix(side.op(step).hash(), side.clues(step).path.hash());
    const bool isOutermost = side.program.dump.node(side.node(step)).graph == side.program.dump.entry();
    return isOutermost ? traits.label.hash() : 0;
  }

  Counterparts findParameter(StepId step) const {
    const Hash look = lookOf(later_, step);
    const auto known = byLook_.find(look);
    return look == 0 || known == byLook_.end() ? Counterparts() : Counterparts{known->second};
  }

  // A step without counterparts hands on those of its inputs: it may be a Cast, or a part of a collective.
  void noteCarriers(StepId step) {
    Steps& carriers = carriers_[step];
    if (!found_[step].steps.empty()) return carriers.push_back(step);
    for (const Execution::Input& input : later_.execution.inputsOf(step)) {
      for (const StepId carrier : carriers_[input.step]) {
        if (carriers.size() < kMostCarriers && std::ranges::find(carriers, carrier) == carriers.end())
          carriers.push_back(carrier);
      }
    }
  }

  Counterparts findOperation(StepId step) {
    gaps_.clear();
    auto [best, fit] = bestOf(step, directCandidates(step));
    if (best.empty() || !fit.isExact || !fit.sameConstants) {
      Steps candidates = candidatesPastGaps(step);
      candidates.insert(candidates.end(), best.begin(), best.end());
      std::tie(best, fit) = bestOf(step, sortedSteps(std::move(candidates)));
    }
    if (best.empty()) {
      const auto alike = byLook_.find(lookOf(later_, step));
      if (alike != byLook_.end() && alike->second.size() <= kMostCandidates)
        std::tie(best, fit) = bestOf(step, alike->second);
    }
    return {std::move(best), fit.isExact && fit.flow > 0 && hasSureInputs(step)};
  }

  // What reads a step that is only one of several is itself only one of several.
  bool hasSureInputs(StepId step) const {
    const auto isSure = [&](StepId carrier) {
      return found_[carrier].standsForAll || found_[carrier].steps.size() == 1;
    };
    return std::ranges::all_of(later_.execution.inputsOf(step), [&](const Execution::Input& input) {
      return std::ranges::all_of(carriers_[input.step], isSure);
    });
  }

  // Calls `visit` with each written step whose value may reach this step.
  template <typename Visit>
  void forEachSource(StepId step, const Visit& visit) const {
    for (const Execution::Input& input : later_.execution.inputsOf(step)) {
      for (const StepId carrier : carriers_[input.step]) {
        for (const StepId source : found_[carrier].steps) visit(source);
      }
    }
  }

  // A value such as the learning rate has too many users to tell anything, and the other inputs suffice.
  Steps directCandidates(StepId step) const {
    Steps candidates;
    forEachSource(step, [&](StepId source) {
      if (const Steps& all = written_.execution.users[source]; all.size() <= kFewUsers) {
        std::ranges::copy_if(all, std::back_inserter(candidates),
                             [&](StepId user) { return written_.op(user) == later_.op(step); });
        return;
      }
      const auto users = usersByOperator_.find(mix(source, later_.op(step).hash()));
      if (users != usersByOperator_.end() && users->second.size() <= kMostCandidates)
        candidates.insert(candidates.end(), users->second.begin(), users->second.end());
    });
    return sortedSteps(std::move(candidates));
  }

  // Searches downstream, and notes in gaps_ how far each step on the way is from a source.
  Steps candidatesPastGaps(StepId step) {
    Steps level;
    forEachSource(step, [&](StepId source) { level.push_back(source); });
    Steps candidates;
    for (size_t distance = 1; distance <= kLongestGap + 1; ++distance) {
      Steps next;
      for (const StepId source : sortedSteps(std::move(level))) {
        const std::vector<StepId>& users = written_.execution.users[source];
        if (users.size() + gaps_.size() > kMostSearched) continue;
        for (const StepId user : users) {
          if (!gaps_.try_emplace(user, distance).second) continue;
          next.push_back(user);
          if (written_.op(user) == later_.op(step)) candidates.push_back(user);
        }
      }
      level = std::move(next);
    }
    return candidates;
  }

  std::pair<Steps, Fit> bestOf(StepId step, const Steps& candidates) const {
    std::pair<Steps, Fit> best;
    for (const StepId candidate : candidates) {
      const Fit fit = fitOf(step, candidate);
      if (!isPlausible(step, candidate, fit)) continue;
      if (best.first.empty() || best.second.rank() < fit.rank()) best = {{}, fit};
      if (best.second.rank() == fit.rank()) best.first.push_back(candidate);
    }
    return best;
  }

  bool isPlausible(StepId step, StepId candidate, const Fit& fit) const {
    if (later_.role(step) == Role::TupleItem) return fit.sameConstants && fit.isExact && fit.flow > 0;
    // What the compiler inserts has no frames, and may have a neighbour's scope.
    if (later_.traits(step).stackCount == 0 && written_.traits(candidate).stackCount > 0)
      return fit.flow > 0 && fit.samePath && fit.sameConstants && fit.sameShape;
    if (fit.isExact && fit.flow > 0) return fit.samePath || fit.sameShape;
    return fit.samePath && (fit.sameShape || fit.sameConstants);
  }

  Fit fitOf(StepId step, StepId candidate) const {
    Fit fit{.sameConstants = later_.constants(step) == written_.constants(candidate),
            .sameBranch = later_.execution.steps[step].branch == written_.execution.steps[candidate].branch,
            .samePath = later_.clues(step).path == written_.clues(candidate).path,
            .sameShape = later_.traits(step).shape == written_.traits(candidate).shape &&
                         later_.traits(step).element == written_.traits(candidate).element};
    const auto inputs = later_.execution.inputsOf(step);
    for (size_t at = 0; at < inputs.size();) {
      int best = 0;
      bool isKnown = false;
      for (const uint32_t position = inputs[at].position;
           at < inputs.size() && inputs[at].position == position; ++at) {
        isKnown = isKnown || !carriers_[inputs[at].step].empty();
        best = std::max(best, agreement(inputs[at], at, candidate));
      }
      fit.flow += best;
      fit.isExact = fit.isExact && (!isKnown || best >= kOneOfSeveral);
    }
    return fit;
  }

  static constexpr int kOwnInput = 20;
  static constexpr int kOneOfSeveral = 18;
  static constexpr int kOtherPosition = 10;

  int agreement(const Execution::Input& input, size_t index, StepId candidate) const {
    constexpr size_t kWidest = 64;
    auto theirs = written_.execution.inputsOf(candidate);
    if (theirs.size() > kWidest) theirs = theirs.subspan(std::min(index, theirs.size() - 1), 1);
    int best = 0;
    for (const Execution::Input& their : theirs) {
      const bool samePosition = their.position == input.position;
      const bool isCarried = std::ranges::any_of(
          carriers_[input.step], [&](StepId carrier) { return holds(found_[carrier].steps, their.step); });
      if (isCarried) {
        best = std::max(best, !samePosition          ? kOtherPosition
                              : their.isOneOfSeveral ? kOneOfSeveral
                                                     : kOwnInput);
      } else if (const auto gap = gaps_.find(their.step);
                 gap != gaps_.end() && samePosition && !carriers_[input.step].empty()) {
        best = std::max(best, kOtherPosition - static_cast<int>(gap->second));
      }
    }
    return best;
  }

  // Of several counterparts, a step keeps those that its users' counterparts read. A step that the compiler
  // rebuilt under another operator gets its counterpart in the same way.
  void narrowByUsers() {
    std::vector<Steps> read(found_.size());
    std::vector<bool> taken(written_.execution.steps.size());
    for (const Counterparts& counterparts : found_) {
      for (const StepId step : counterparts.steps) taken[step] = true;
    }
    for (auto step = static_cast<StepId>(found_.size()); step-- > 0;) {
      if (step % 1024 == 0) task_.checkpoint();
      if (!read[step].empty()) found_[step].steps = sortedSteps(std::move(read[step]));
      for (const Execution::Input& input : later_.execution.inputsOf(step))
        noteWhatIsRead(step, input, taken, read);
    }
  }

  void noteWhatIsRead(StepId user, const Execution::Input& input, const std::vector<bool>& taken,
                      std::vector<Steps>& read) const {
    const bool isRebuilt = found_[input.step].steps.empty() && !later_.traits(input.step).backward &&
                           later_.traits(input.step).stackCount > 0;
    const auto isOpen = [&](StepId carrier) { return found_[carrier].steps.size() > 1; };
    if (!isRebuilt && std::ranges::none_of(carriers_[input.step], isOpen)) return;
    for (const StepId counterpart : found_[user].steps) {
      for (const Execution::Input& their : written_.execution.inputsOf(counterpart)) {
        if (their.position != input.position) continue;
        if (isRebuilt && !taken[their.step] && written_.role(their.step) != Role::Parameter)
          read[input.step].push_back(their.step);
        for (const StepId carrier : carriers_[input.step]) {
          if (holds(found_[carrier].steps, their.step)) read[carrier].push_back(their.step);
        }
      }
    }
  }

  // Steps that claim the same counterparts were not merged, as with two random numbers. The path may tell.
  void separateTwins() {
    std::map<Steps, Steps> claims;
    for (StepId step = 0; step < found_.size(); ++step) {
      if (found_[step].steps.size() > 1) claims[found_[step].steps].push_back(step);
    }
    for (const auto& [claimed, twins] : claims) {
      if (twins.size() < 2) continue;
      for (const StepId twin : twins) {
        Steps own = claimed;
        std::erase_if(own, [&](StepId step) { return written_.clues(step).path != later_.clues(twin).path; });
        if (own.empty()) own = claimed;
        found_[twin] = {std::move(own), false};
      }
    }
  }

  const Unfolded& written_;
  const Unfolded& later_;
  const Task& task_;
  std::vector<Counterparts> found_;
  std::vector<Steps>
      carriers_;  // for each later step, the nearest upstream that have counterparts, or itself
  std::unordered_map<Hash, Steps> byLook_;
  std::unordered_map<Hash, Steps> usersByOperator_;  // only of steps with more than a few
  std::unordered_map<StepId, size_t> gaps_;
};

}  // namespace

Hash Unfolded::constants(StepId step) const {
  Hash hash = 0;
  const auto all = program.traits.constants(node(step));
  for (size_t slot = 0; slot < all.size(); ++slot) {
    if (!all[slot].empty()) hash = mix(hash, slot, all[slot].hash());
  }
  return hash;
}

Steps sortedSteps(Steps steps) {
  std::ranges::sort(steps);
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  return steps;
}

std::vector<Counterparts> alignSteps(const Unfolded& written, const Unfolded& later, const Task& task) {
  return Aligner(written, later, task).run();
}

}  // namespace irnav
