#include "analysis/matching/gradients.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "analysis/flow/call_graph.h"

namespace irnav {
namespace {

using Nodes = std::vector<NodeId>;

constexpr size_t kMostPairs = 1000000;  // of a copy and a gradient; past it, all links are unsure
constexpr size_t kFarthestValue = 8;
constexpr size_t kMostOwnerRounds = 8;
constexpr size_t kMostSiblingsRead = 16;

Nodes nodesWith(const Program& program, Atom NodeTraits::* trait, Atom value) {
  Nodes nodes;
  for (NodeId node = 0; node < program.dump.nodeCount() && !value.empty(); ++node) {
    if (program.traits.nodes[node].*trait == value) nodes.push_back(node);
  }
  return nodes;
}

Nodes operandsOf(const Dump& dump, NodeId node) {
  Nodes operands;
  for (const Reference& reference : dump.references(node)) {
    if (reference.use == Use::Operand && dump.target(reference) != kNone)
      operands.push_back(dump.target(reference));
  }
  return operands;
}

// Takes the forward nodes that share one id, which are copies of each other. For each of their gradient nodes
// it finds the "owners": the copies that the gradient node may belong to.
class GradientOwners {
 public:
  GradientOwners(const Program& program, Atom id, const Task& task)
      : program_(program),
        dump_(program.dump),
        task_(task),
        copies_(nodesWith(program, &NodeTraits::id, id)),
        gradients_(nodesWith(program, &NodeTraits::gradientOf, id)) {
    if (copies_.size() < 2 || gradients_.empty() || copies_.size() * gradients_.size() > kMostPairs) return;
    for (const NodeId copy : copies_) noteValuesOf(copy);
    for (const NodeId gradient : gradients_) {
      owners_[gradient] = copies_;
      narrowByValues(gradient);
    }
    narrowByCallSite();
    for (size_t round = 0; round < kMostOwnerRounds; ++round) {
      const size_t open = openCount();
      narrowByElimination();
      for (const NodeId gradient : gradients_) narrowByNeighbours(gradient);
      if (openCount() == open) break;
    }
  }

  const Nodes& gradients() const { return gradients_; }
  const Nodes& ownersOf(NodeId gradient) const { return owners_.empty() ? copies_ : owners_.at(gradient); }

 private:
  size_t openCount() const {
    return std::ranges::count_if(owners_, [](const auto& entry) { return entry.second.size() > 1; });
  }

  template <typename Predicate>
  void narrow(NodeId gradient, const Predicate& fits) {
    Nodes& owners = owners_[gradient];
    if (std::ranges::any_of(owners, fits)) std::erase_if(owners, [&](NodeId copy) { return !fits(copy); });
  }

  // A gradient is computed from its node's result and operands.
  void noteValuesOf(NodeId copy) {
    touchedBy_[copy].insert(copy);
    for (NodeId value : operandsOf(dump_, copy)) {
      for (size_t step = 0; step < kFarthestValue && value != kNone; ++step) {
        if (!program_.traits.nodes[value].ordering) touchedBy_[value].insert(copy);
        value = dump_.role(value) == Role::PassThrough ? dump_.operand(value, 0) : kNone;
      }
    }
  }

  // Gives the same value one step nearer to where it was made, or kNone.
  NodeId behind(NodeId value) {
    if (dump_.role(value) == Role::PassThrough || dump_.role(value) == Role::TupleItem)
      return dump_.operand(value, 0);
    if (dump_.role(value) != Role::Parameter || dump_.node(value).graph == dump_.entry()) return kNone;
    if (!calls_) calls_.emplace(program_, task_);
    const auto bindings = calls_->bindingsTo(value);
    return bindings.size() == 1 ? dump_.operand(bindings[0].site, bindings[0].slot) : kNone;
  }

  void narrowByValues(NodeId gradient) {
    for (NodeId value : operandsOf(dump_, gradient)) {
      for (size_t step = 0; step < kFarthestValue && value != kNone; ++step, value = behind(value)) {
        const auto touched = touchedBy_.find(value);
        if (touched == touchedBy_.end()) continue;
        narrow(gradient, [&](NodeId copy) { return touched->second.contains(copy); });
        break;
      }
    }
  }

  // A copy has several gradient nodes. Their purpose, such as the gradient of one operand, tells them apart.
  Hash purposeOf(NodeId gradient) const {
    Hash hash = mix(dump_.op(gradient).hash(), program_.traits.nodes[gradient].shape.hash());
    for (const Atom constant : program_.traits.constants(gradient)) hash = mix(hash, constant.hash());
    return hash;
  }

  Hash callSiteOf(NodeId node) const {
    const auto stacks = program_.traits.stacksOf(node);
    return stacks.empty() || stacks[0].kind != Stack::Kind::Own ? 0 : stacks[0].place;
  }

  // Gradients that all claim one call site have only inherited it.
  void narrowByCallSite() {
    std::unordered_map<Hash, size_t> claims;
    for (const NodeId gradient : gradients_) ++claims[mix(purposeOf(gradient), callSiteOf(gradient))];
    for (const NodeId gradient : gradients_) {
      const Hash site = callSiteOf(gradient);
      if (site != 0 && claims[mix(purposeOf(gradient), site)] == 1)
        narrow(gradient, [&](NodeId copy) { return callSiteOf(copy) == site; });
    }
  }

  // Where there are no more nodes with one purpose than copies, each copy has at most one.
  void narrowByElimination() {
    std::map<Hash, Nodes> byPurpose;
    for (const NodeId gradient : gradients_) byPurpose[purposeOf(gradient)].push_back(gradient);
    for (const auto& [purpose, peers] : byPurpose) {
      std::set<NodeId> served;
      size_t decided = 0;
      for (const NodeId peer : peers) {
        if (owners_[peer].size() > 1) continue;
        served.insert(owners_[peer][0]);
        ++decided;
      }
      if (peers.size() != copies_.size() || decided != served.size()) continue;
      for (const NodeId peer : peers) narrow(peer, [&](NodeId copy) { return !served.contains(copy); });
    }
  }

  // The gradient nodes of one copy read the same incoming gradient, or each other.
  void narrowByNeighbours(NodeId gradient) {
    if (owners_[gradient].size() == 1) return;
    std::set<NodeId> ofSiblings;
    std::set<NodeId> ofOperands;
    const auto note = [&](NodeId other, std::set<NodeId>& copies) {
      const auto known = owners_.find(other);
      if (known != owners_.end() && purposeOf(other) != purposeOf(gradient))
        copies.insert(known->second.begin(), known->second.end());
    };
    for (const NodeId operand : operandsOf(dump_, gradient)) {
      // An operand that takes no gradient itself cannot be the gradient that another copy hands on.
      if (owners_.contains(operand) && readsOnlyForwardValues(operand)) note(operand, ofOperands);
      if (touchedBy_.contains(operand) || dump_.uses(operand).size() > kMostSiblingsRead) continue;
      if (!program_.traits.nodes[operand].backward && dump_.role(operand) != Role::Parameter) continue;
      for (const ReferenceId use : dump_.uses(operand))
        note(dump_.owner(dump_.references()[use]), ofSiblings);
    }
    narrow(gradient, [&](NodeId copy) { return ofOperands.contains(copy); });
    narrow(gradient, [&](NodeId copy) { return ofSiblings.contains(copy); });
  }

  bool readsOnlyForwardValues(NodeId gradient) {
    for (size_t step = 0; step < kFarthestValue; ++step) {
      const Nodes operands = operandsOf(dump_, gradient);
      if (operands.size() != 1) return false;
      if (!owners_.contains(operands[0])) return !program_.traits.nodes[operands[0]].backward;
      gradient = operands[0];
    }
    return false;
  }

  const Program& program_;
  const Dump& dump_;
  const Task& task_;
  Nodes copies_;
  Nodes gradients_;
  std::unordered_map<NodeId, Nodes> owners_;  // empty when all may belong to all
  std::unordered_map<NodeId, std::set<NodeId>> touchedBy_;
  std::optional<CallGraph> calls_;
};

}  // namespace

std::vector<GradientLink> gradientNodesOf(const Program& program, NodeId node, const Task& task) {
  const GradientOwners copies(program, program.traits.nodes[node].id, task);
  std::vector<GradientLink> links;
  for (const NodeId gradient : copies.gradients()) {
    const Nodes& owners = copies.ownersOf(gradient);
    if (std::ranges::binary_search(owners, node)) links.push_back({gradient, owners.size() == 1});
  }
  if (!links.empty()) return links;
  // Its gradients may read a recomputed copy instead.
  for (const NodeId gradient : copies.gradients()) links.push_back({gradient, false});
  return links;
}

std::vector<GradientLink> forwardNodesOf(const Program& program, NodeId node, const Task& task) {
  const GradientOwners copies(program, program.traits.nodes[node].gradientOf, task);
  const Nodes& owners = copies.ownersOf(node);
  std::vector<GradientLink> links;
  links.reserve(owners.size());
  for (const NodeId copy : owners) links.push_back({copy, owners.size() == 1});
  return links;
}

}  // namespace irnav
