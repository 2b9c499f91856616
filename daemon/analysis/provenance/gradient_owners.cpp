#include "analysis/provenance/gradient_owners.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

namespace irnav {
namespace {

constexpr size_t kMostOwners = 256;
constexpr size_t kMostIncoming = 16;
constexpr size_t kMostPassed = 512;
constexpr size_t kFarthestOwnerStep = 6;

// Evidence narrows the owners, but never to none.
void narrowOwners(Steps& owners, const Steps& allowed) {
  Steps both;
  std::ranges::set_intersection(owners, allowed, std::back_inserter(both));
  if (owners.empty()) both = allowed;
  if (!both.empty()) owners = std::move(both);
}

class OwnerFinder {
 public:
  OwnerFinder(const Unfolded& written, const Unfolded& later, std::vector<Counterparts>& found,
              const Task& task)
      : written_(written),
        later_(later),
        found_(found),
        task_(task),
        incoming_(found.size()),
        haveGradients_(written.program.dump.nodeCount()) {}

  void run() {
    learnIds();
    for (StepId step = 0; step < found_.size(); ++step) {
      if (step % 1024 == 0) task_.checkpoint();
      noteIncoming(step);
      if (isGradient(step)) found_[step] = {ownersOf(step), false};
    }
    for (auto step = static_cast<StepId>(found_.size()); step-- > 0;) {
      if (step % 1024 == 0) task_.checkpoint();
      if (isGradient(step) && found_[step].steps.size() > 1) narrowByUsers(step);
    }
  }

 private:
  Hash idOf(StepId gradient) const { return later_.traits(gradient).gradientOf.hash(); }
  bool isGradient(StepId step) const { return idOf(step) != 0 && later_.role(step) != Role::Parameter; }

  // Which part of its rule a gradient step is.
  Hash partOf(StepId gradient) const {
    return mix(idOf(gradient), later_.op(gradient).hash(), later_.traits(gradient).shape.hash());
  }

  void learnIds() {
    std::unordered_set<Hash> differentiated;
    for (StepId step = 0; step < found_.size(); ++step) {
      if (!isGradient(step)) continue;
      differentiated.insert(idOf(step));
      const std::vector<StepId>& users = later_.execution.users[step];
      const auto isOfOtherRule = [&](StepId user) { return idOf(user) != idOf(step); };
      if (users.empty() || std::ranges::any_of(users, isOfOtherRule)) handsOn_.insert(partOf(step));
    }
    for (StepId step = 0; step < found_.size(); ++step) {
      const Hash id = later_.traits(step).id.hash();
      if (!differentiated.contains(id)) continue;
      for (const StepId counterpart : found_[step].steps) {
        std::vector<NodeId>& nodes = nodesById_[id];
        if (std::ranges::find(nodes, written_.node(counterpart)) == nodes.end())
          nodes.push_back(written_.node(counterpart));
        haveGradients_[written_.node(counterpart)] = true;
      }
    }
    for (StepId step = 0; step < written_.execution.steps.size(); ++step) {
      if (haveGradients_[written_.node(step)]) stepsByNode_[written_.node(step)].push_back(step);
      stepsByOperator_[written_.op(step).hash()].push_back(step);
    }
  }

  // The nearest gradient steps upstream, past the sums and casts that belong to no rule.
  void noteIncoming(StepId step) {
    if (!isGradient(step) && !found_[step].steps.empty()) return;
    Steps all;
    for (const Execution::Input& input : later_.execution.inputsOf(step)) {
      if (isGradient(input.step)) {
        all.push_back(input.step);
      } else {
        all.insert(all.end(), incoming_[input.step].begin(), incoming_[input.step].end());
      }
    }
    incoming_[step] = sortedSteps(std::move(all));
    incoming_[step].resize(std::min(incoming_[step].size(), kMostIncoming));
  }

  bool mayOwn(StepId owner, StepId gradient) const {
    const auto known = nodesById_.find(idOf(gradient));
    if (known != nodesById_.end())
      return std::ranges::find(known->second, written_.node(owner)) != known->second.end();
    return !later_.clues(gradient).gradientOf.empty() &&
           written_.op(owner) == later_.clues(gradient).gradientOf;
  }

  Steps ownersOf(StepId gradient) {
    Steps owners;
    for (const StepId incoming : incoming_[gradient]) narrowOwners(owners, ownersAfter(incoming, gradient));
    for (const Execution::Input& input : later_.execution.inputsOf(gradient)) {
      if (isGradient(input.step)) continue;
      const Steps near = ownersNear(input.step, gradient);
      // What it reads is the firmer evidence: the way may have had gaps.
      if (!near.empty() && std::ranges::find_first_of(owners, near) == owners.end()) owners.clear();
      narrowOwners(owners, near);
    }
    for (const StepId incoming : incoming_[gradient]) {
      if (idOf(incoming) != idOf(gradient)) continue;
      Steps others;
      std::ranges::set_difference(owners, found_[incoming].steps, std::back_inserter(others));
      narrowOwners(owners, handsOn_.contains(partOf(incoming)) ? others : found_[incoming].steps);
    }
    return owners.empty() ? allOwners(gradient) : owners;
  }

  // The first gradient has no incoming one, and nor has a part that reads only forward values, such as the
  // cosine for a sine. Their users tell. If those are sure, a part with several owners is one that they all
  // share.
  void narrowByUsers(StepId gradient) {
    Steps supported;
    bool isSure = true;
    for (const StepId user : later_.execution.users[gradient]) {
      if (!isGradient(user)) continue;
      const Steps& theirs = found_[user].steps;
      isSure = isSure && (found_[user].standsForAll || isOneCall(theirs));
      for (const StepId owner : found_[gradient].steps) {
        const bool staysInRule = idOf(user) == idOf(gradient) && !handsOn_.contains(partOf(gradient));
        const Steps next = staysInRule ? Steps{owner} : upstreamOwners({owner}, user, false);
        if (std::ranges::find_first_of(next, theirs) != next.end()) supported.push_back(owner);
      }
    }
    found_[gradient].standsForAll = isSure && !supported.empty();
    narrowOwners(found_[gradient].steps, sortedSteps(std::move(supported)));
  }

  // A training step runs its network twice, once to differentiate it, so one call in the source is two steps.
  bool isOneCall(const Steps& steps) const {
    const auto siteOf = [&](StepId step) {
      Execution::Activation call = written_.execution.activations[written_.execution.steps[step].activation];
      while (call.caller != kNone && !isUsersCall(call.call))
        call = written_.execution.activations[call.caller];
      return call.call;
    };
    return std::ranges::all_of(steps, [&](StepId step) {
      return written_.node(step) == written_.node(steps[0]) && siteOf(step) == siteOf(steps[0]);
    });
  }

  bool isUsersCall(NodeId call) const {
    const uint32_t site = written_.program.clues.nodes[call].site;
    return site != kNone && written_.program.frameAt(site).user;
  }

  // A rule reads its step's result and operands.
  Steps ownersNear(StepId value, StepId gradient) const {
    Steps near;
    for (const StepId step : found_[value].steps) {
      near.push_back(step);
      const std::vector<StepId>& users = written_.execution.users[step];
      if (users.size() <= kMostOwners) near.insert(near.end(), users.begin(), users.end());
    }
    std::erase_if(near, [&](StepId step) { return !mayOwn(step, gradient); });
    return sortedSteps(std::move(near));
  }

  // An incoming gradient is of the same step, or of one further down with no rule to apply between the two.
  Steps ownersAfter(StepId incoming, StepId gradient) const {
    Steps owners = upstreamOwners(found_[incoming].steps, gradient, false);
    if (idOf(incoming) == idOf(gradient)) {
      owners.insert(owners.end(), found_[incoming].steps.begin(), found_[incoming].steps.end());
    } else if (owners.empty()) {
      // The compiler simplified the gradients between them away.
      owners = upstreamOwners(found_[incoming].steps, gradient, true);
    }
    return sortedSteps(std::move(owners));
  }

  Steps upstreamOwners(Steps level, StepId gradient, bool passesRules) const {
    Steps owners;
    std::unordered_set<StepId> passed;
    for (size_t distance = 0; !level.empty() && passed.size() < kMostPassed; ++distance) {
      if (passesRules && (!owners.empty() || distance == kFarthestOwnerStep)) break;
      Steps next;
      for (const StepId step : level) {
        for (const Execution::Input& input : written_.execution.inputsOf(step)) {
          if (!passed.insert(input.step).second) continue;
          if (mayOwn(input.step, gradient)) {
            owners.push_back(input.step);
          } else if (passesRules || !haveGradients_[written_.node(input.step)]) {
            next.push_back(input.step);
          }
        }
      }
      level = std::move(next);
    }
    return owners;
  }

  Steps allOwners(StepId gradient) {
    const auto known = nodesById_.find(idOf(gradient));
    Steps owners;
    if (known != nodesById_.end()) {
      for (const NodeId node : known->second) {
        const Steps& steps = stepsByNode_[node];
        if (steps.size() > kMostOwners) return {};
        owners.insert(owners.end(), steps.begin(), steps.end());
      }
    } else if (const Atom op = later_.clues(gradient).gradientOf; !op.empty()) {
      if (stepsByOperator_[op.hash()].size() <= kMostOwners) owners = stepsByOperator_[op.hash()];
    }
    return sortedSteps(std::move(owners));
  }

  const Unfolded& written_;
  const Unfolded& later_;
  std::vector<Counterparts>& found_;
  const Task& task_;
  std::vector<Steps> incoming_;
  std::unordered_set<Hash> handsOn_;  // the parts of rules whose results leave the rule
  std::unordered_map<Hash, std::vector<NodeId>> nodesById_;
  std::vector<bool> haveGradients_;  // by written node
  std::unordered_map<NodeId, Steps> stepsByNode_;
  std::unordered_map<Hash, Steps> stepsByOperator_;
};

}  // namespace

void findGradientOwners(const Unfolded& written, const Unfolded& later,
                        std::vector<Counterparts>& counterparts, const Task& task) {
  OwnerFinder(written, later, counterparts, task).run();
}

}  // namespace irnav
