#include "analysis/flow/lineage.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "analysis/flow/operands.h"

namespace irnav {
namespace {

class LineFinder {
 public:
  LineFinder(const Program& program, const CallGraph& calls, const Evaluation& evaluation, Trace trace)
      : program_(program),
        dump_(program.dump),
        calls_(calls),
        evaluation_(evaluation),
        trace_(std::move(trace)),
        taken_(trace_.size()) {}

  Lineage run() && {
    for (Choice choice{.step = 0}; choice.step != kNone;) {
      take(choice);
      const uint32_t from = choice.step;
      choice = chooseFrom(from);
      if (closesLoop(from, choice)) choice = leaveLoop();
    }
    while (lineage_.size() > 1 && isBeside(lineage_.back().step.node)) lineage_.pop_back();
    return std::move(lineage_);
  }

 private:
  enum class Interest : uint8_t { None, Other, Stored, Holder, Tensor };

  struct Choice {
    uint32_t step = kNone;
    NodeId via = kNone;
    size_t equals = 1;
    bool startsLoop = false;
  };

  const NodeTraits& traitsOf(NodeId node) const { return program_.traits.nodes[node]; }

  // Known to be no data, as a shape is that was written out.
  bool isBeside(NodeId node) const { return !traitsOf(node).type.empty() && !holdsTensor(traitsOf(node)); }

  void take(const Choice& choice) {
    taken_[choice.step] = true;
    Ancestor link{trace_[choice.step], choice.startsLoop, choice.equals};
    link.step.via = choice.via;
    lineage_.push_back(std::move(link));
    const NodeId node = trace_[choice.step].node;
    if (!traitsOf(node).shape.empty()) lastTensor_ = node;
    if (evaluation_.isLoopVariable(node)) openLoops_.push_back(choice.step);
  }

  Interest interestOf(uint32_t step) const {
    const NodeId node = trace_[step].node;
    const NodeTraits& traits = traitsOf(node);
    const bool readsTensor = objectOf(program_, node) != kNone;
    if (traits.shape.empty() && (holdsTensor(traits) || readsTensor)) return Interest::Holder;
    if (traits.shape.empty()) return trace_[step].next.empty() ? Interest::None : Interest::Other;
    const bool stored = traits.weight || (dump_.role(node) == Role::Lookup && !readsTensor);
    return stored || traits.shape.text() == "()" ? Interest::Stored : Interest::Tensor;
  }

  // For each argument of a parameter, the site that passed it last. The trace knows only the first that it
  // took.
  std::unordered_map<NodeId, NodeId> sitesOf(NodeId parameter) const {
    std::unordered_map<NodeId, NodeId> sites;
    for (const CallGraph::Binding& binding : calls_.bindingsTo(parameter)) {
      const NodeId argument = producerOf(dump_, dump_.operand(binding.site, binding.slot));
      NodeId& site = sites.try_emplace(argument, binding.site).first->second;
      if (evaluation_.rankOf(binding.site) > evaluation_.rankOf(site)) site = binding.site;
    }
    return sites;
  }

  Choice chooseFrom(uint32_t from) const {
    const NodeId node = trace_[from].node;
    const NodeId method = methodOf(program_, node);
    const NodeId receiver = method == kNone ? kNone : producerOf(dump_, objectOf(program_, method));
    // A call that was under way passed this parameter; any other had finished, or had not begun.
    const bool passedOnStack = std::ranges::any_of(
        calls_.bindingsTo(node), [&](const auto& binding) { return evaluation_.rankOf(binding.site) > 0; });
    const auto sites = sitesOf(node);
    Choice best;
    std::tuple<size_t, Interest, bool, bool> bestScore;
    for (const uint32_t next : trace_[from].next) {
      if (taken_[next]) continue;
      const NodeId candidate = trace_[next].node;
      NodeId site = trace_[next].parent == from ? trace_[next].via : kNone;
      if (const auto known = sites.find(candidate); known != sites.end()) site = known->second;
      const size_t rank = passedOnStack ? evaluation_.rankOf(site) : 0;
      if (passedOnStack && rank == 0) continue;
      const std::tuple score(rank, interestOf(next), isLikeLastTensor(candidate),
                             candidate == receiver || candidate == method);
      if (best.step == kNone || score > bestScore) {
        best = {next, site};
        bestScore = score;
      } else if (score == bestScore && dump_.role(node) == Role::MakeTuple) {
        ++best.equals;
      }
    }
    return best;
  }

  bool isLikeLastTensor(NodeId node) const {
    return lastTensor_ != kNone && traitsOf(node).shape == traitsOf(lastTensor_).shape &&
           traitsOf(node).element == traitsOf(lastTensor_).element;
  }

  // Whether the data leads back to a step of the loop that the line has been at.
  bool closesLoop(uint32_t from, const Choice& choice) const {
    return !openLoops_.empty() && std::ranges::any_of(trace_[from].next, [&](uint32_t next) {
      return taken_[next] && evaluation_.showsFirstIteration(trace_[next].node) &&
             (choice.step == kNone || interestOf(choice.step) < interestOf(next));
    });
  }

  Choice leaveLoop() {
    Choice start = chooseFrom(openLoops_.back());
    openLoops_.pop_back();
    start.startsLoop = true;
    return start;
  }

  const Program& program_;
  const Dump& dump_;
  const CallGraph& calls_;
  const Evaluation& evaluation_;
  Trace trace_;
  std::vector<bool> taken_;
  std::vector<uint32_t> openLoops_;
  NodeId lastTensor_ = kNone;
  Lineage lineage_;
};

std::optional<Origin> originInLoop(const Program& program, const Evaluation& evaluation,
                                   const Lineage& lineage, size_t from) {
  Origin origin{.link = from, .inLoop = true};
  for (; origin.link < lineage.size(); ++origin.link) {
    const NodeId node = lineage[origin.link].step.node;
    if (!evaluation.showsFirstIteration(node)) break;
    const bool handsOn = origin.link + 1 < lineage.size() && lineage[origin.link + 1].step.assumed;
    if (program.dump.node(node).isOperation() && !handsOn) return origin;
    origin.inEarlierIteration = origin.inEarlierIteration || evaluation.isLoopVariable(node);
  }
  return std::nullopt;
}

}  // namespace

Lineage lineageOf(const Program& program, const CallGraph& calls, const Evaluation& evaluation, NodeId node,
                  const Task& task) {
  return LineFinder(program, calls, evaluation, trace(program, calls, {&node, 1}, {}, task)).run();
}

std::optional<Origin> originOf(const Program& program, const Evaluation& evaluation, const Lineage& lineage,
                               std::string_view shape, std::string_view element) {
  std::optional<Origin> origin;
  bool computed = false;  // whether an operation lies between the last step of that type and this one
  for (size_t at = 0; at < lineage.size(); ++at) {
    const NodeId node = lineage[at].step.node;
    const NodeTraits& traits = program.traits.nodes[node];
    const bool isOperation = program.dump.node(node).isOperation();
    if (traits.shape.text() == shape && traits.element.text() == element) {
      origin = Origin{at};
      computed = isOperation;
      continue;
    }
    const bool wraps = holdsTensor(traits) || objectOf(program, node) != kNone || (!computed && !isOperation);
    if (at > 0 && traits.shape.empty() && wraps) {
      computed = computed || isOperation;
      continue;
    }
    // With nothing between, the dump shows this node in another iteration.
    if (!computed && evaluation.showsFirstIteration(node))
      return originInLoop(program, evaluation, lineage, at);
    break;
  }
  return origin;
}

LineageEnd endOf(const Program& program, const CallGraph& calls, const Lineage& lineage) {
  const Dump& dump = program.dump;
  const NodeId last = lineage.back().step.node;
  if (dump.role(last) != Role::Parameter || isInput(program, last) || program.traits.nodes[last].weight)
    return {};
  const auto bindings = calls.bindingsTo(last);
  if (bindings.size() == 1 && referenceAtSlot(dump, bindings[0].site, bindings[0].slot) == nullptr)
    return {bindings[0].site};
  const auto isUnknown = [&](const CallGraph::Binding& each) {
    return operandAt(dump, each.site, each.slot).empty();
  };
  return {kNone, std::ranges::all_of(bindings, isUnknown)};
}

NodeId makerOf(const Program& program, const Evaluation& evaluation, const Lineage& lineage) {
  for (const Ancestor& link : lineage) {
    const NodeId node = link.step.node;
    if (link.step.assumed || evaluation.isLoopVariable(node)) break;
    const Role role = program.dump.role(node);
    const bool picksItem = role == Role::TupleItem && program.traits.nodes[node].item >= 0;
    if (role != Role::Parameter && !picksItem) return node;
  }
  return kNone;
}

}  // namespace irnav
