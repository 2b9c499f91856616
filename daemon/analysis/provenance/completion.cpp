#include "analysis/provenance/completion.h"

#include <algorithm>
#include <map>

#include "analysis/flow/operands.h"
#include "analysis/provenance/cells.h"
#include "analysis/provenance/execution.h"

namespace irnav {
namespace {

constexpr size_t kMostNodesSearched = 64;

bool computesValue(Role role) {
  return role == Role::Compute || role == Role::Conversion || role == Role::Collective;
}

class Completer {
 public:
  Completer(const CluedProgram& program, Provenance& provenance, const Task& task, const Execution* execution)
      : dump_(program.dump),
        traits_(program.traits),
        clues_(program.clues.nodes),
        table_(provenance.table),
        nodes_(provenance.nodes),
        task_(task) {
    if (clues_.empty() || dump_.failure() || dump_.graphs().size() < 2) return;
    if (execution == nullptr) ownExecution_ = execute(program, task);
    execution_ = execution == nullptr ? &ownExecution_ : execution;
    firstSteps_.assign(dump_.nodeCount(), kNone);
    for (auto step = static_cast<StepId>(execution_->steps.size()); step-- > 0;)
      firstSteps_[execution_->steps[step].node] = step;
  }

  void run() {
    const bool isTraced = std::ranges::any_of(nodes_, [](const Attribution& node) { return node.isKnown(); });
    // Frames on what only moves values about are often those of a call further out, so there a neighbour's
    // win.
    if (isTraced) fill(&Completer::ofWhole);
    top_ = printedTop();
    fill(isTraced ? &Completer::printedIfWorking : &Completer::printed);
    // A failed compilation shows its graphs as they were parsed, so nothing in it is inserted.
    if (clues_.empty() || dump_.failure()) return;
    copyToRecomputed();
    fill(&Completer::ofBody);
    fill(&Completer::ofServedIfForward);
    fill(&Completer::ofForward);
    fill(&Completer::ofWeight);
    fill(&Completer::ofServed);
    fill(&Completer::printed);
  }

 private:
  // No node sees what another gets in the same round, so the order of the text decides nothing.
  void fill(Attribution (Completer::*find)(NodeId)) {
    std::vector<std::pair<NodeId, Attribution>> found;
    for (NodeId node = 0; node < nodes_.size(); ++node) {
      if (node % 4096 == 0) task_.checkpoint();
      if (nodes_[node].isKnown()) continue;
      if (Attribution attribution = (this->*find)(node); attribution.isKnown())
        found.emplace_back(node, std::move(attribution));
    }
    for (auto& [node, attribution] : found) nodes_[node] = std::move(attribution);
  }

  // A recomputed copy has no frames, and its inputs may be copies too, but it names its original.
  void copyToRecomputed() {
    const auto keyOf = [&](NodeId node) {
      return mix(clues_[node].recomputation.hash(), dump_.op(node).hash(), dump_.node(node).graph);
    };
    std::unordered_map<Hash, NodeId> originals;
    for (const bool copies : {false, true}) {
      for (NodeId node = 0; node < nodes_.size(); ++node) {
        if (clues_[node].recomputation.empty() || clues_[node].isRecomputedCopy != copies) continue;
        if (!copies && nodes_[node].isKnown()) originals.emplace(keyOf(node), node);
        const auto original = originals.find(keyOf(node));
        if (!copies || original == originals.end()) continue;
        const PathId scope = nodes_[node].isKnown() ? nodes_[node].scope : kNone;
        nodes_[node] = nodes_[original->second];
        nodes_[node].scope = scope;
      }
    }
  }

  // When an operator is lowered to several, they all get its frames, and the last one takes its place.
  Attribution ofWhole(NodeId node) {
    if (!computesValue(dump_.role(node)) || traits_.stacksOf(node).empty()) return {};
    const auto isPart = [&](NodeId other) {
      const auto stacks = traits_.stacksOf(other);
      if (stacks.empty()) return !computesValue(dump_.role(other));
      return stacks[0].place == traits_.stacksOf(node)[0].place &&
             traits_.nodes[other].scope == traits_.nodes[node].scope;
    };
    const NodeId whole = nearestKnown(node, true, isPart);
    return whole == kNone || traits_.stacksOf(whole).empty() ? Attribution() : nodes_[whole];
  }

  Attribution printedIfWorking(NodeId node) {
    const Role role = dump_.role(node);
    const bool movesValues = role == Role::PassThrough || role == Role::Effect || role == Role::MakeTuple ||
                             role == Role::TupleItem;
    // The gradient of an inserted node has only the frames of its rule.
    const bool hasRuleOnly = traits_.nodes[node].backward && traits_.innermostUserFrame(node) == nullptr;
    return movesValues || hasRuleOnly ? Attribution() : printed(node);
  }

  Attribution ofServedIfForward(NodeId node) {
    return traits_.nodes[node].backward ? Attribution() : ofServed(node);
  }

  Attribution ofForward(NodeId node) {
    if (traits_.nodes[node].gradientOf.empty()) return {};
    if (!byId_) {
      byId_.emplace();
      for (NodeId other = 0; other < nodes_.size(); ++other) {
        if (nodes_[other].isKnown() && !traits_.nodes[other].id.empty())
          (*byId_)[traits_.nodes[other].id.hash()].push_back(other);
      }
    }
    Attribution gradient{.basis = Basis::Forward};
    for (const NodeId forward : (*byId_)[traits_.nodes[node].gradientOf.hash()]) {
      if (gradient.origins.size() >= kMostOrigins) break;
      gradient.origins.insert(gradient.origins.end(), nodes_[forward].origins.begin(),
                              nodes_[forward].origins.end());
      gradient.doubtful = gradient.doubtful || nodes_[forward].doubtful;
    }
    table_.dropRepeats(gradient.origins);
    gradient.doubtful = gradient.doubtful || !table_.agreeOnLine(gradient.origins);
    return gradient;
  }

  Attribution printed(NodeId node) {
    const auto stacks = traits_.stacksOf(node);
    if (stacks.empty()) return {};
    Attribution attribution;
    const PathId cell = printedCell(node);
    for (const Stack& stack : stacks) {
      // Beside other frames, those of the forward node only repeat them.
      if (stack.kind == Stack::Kind::Forward && stacks[0].kind != Stack::Kind::Forward) break;
      attribution.origins.push_back({printedStack(stack), cell});
    }
    table_.dropRepeats(attribution.origins);
    attribution.doubtful = !clues_.empty() && clues_[node].mayBorrowLine;
    if (stacks[0].kind == Stack::Kind::Forward) attribution.basis = Basis::Forward;
    return attribution;
  }

  StackId printedStack(const Stack& stack) {
    const auto [known, isNew] = printedStacks_.try_emplace(&stack, kNone);
    for (auto frame = stack.frames.rbegin(); isNew && frame != stack.frames.rend(); ++frame)
      known->second = table_.push(known->second, traits_.frames[*frame]);
    return known->second;
  }

  // The path of the scope without that of the Cell whose weight the node reads, which leaves the top Cell's.
  std::optional<std::string_view> topByWeight(NodeId node) const {
    if (dump_.role(node) != Role::Compute || traits_.nodes[node].backward) return std::nullopt;
    for (const Reference& reference : dump_.references(node)) {
      const NodeId weight = producerOf(dump_, dump_.target(reference));
      if (weight == kNone || !traits_.nodes[weight].weight) continue;
      const std::string_view holder = holderOf(traits_.nodes[weight].label.text());
      if (holder.empty()) continue;
      if (const auto top = pathBefore(clues_[node].path.text(), holder)) return top;
    }
    return std::nullopt;
  }

  std::optional<std::string_view> printedTop() const {
    std::map<std::string_view, size_t> votes;
    for (NodeId node = 0; node < clues_.size(); ++node) {
      if (const auto top = topByWeight(node)) ++votes[*top];
    }
    if (votes.empty()) return std::nullopt;
    return std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first;
  }

  PathId printedCell(NodeId node) {
    if (!top_ || dump_.node(node).graph != dump_.entry()) return kNone;
    if (!clues_[node].ownsPath && topByWeight(node) != top_) return kNone;
    const auto path = pathAfter(clues_[node].path.text(), *top_);
    return path ? table_.intern(*path) : kNone;
  }

  Attribution ofBody(NodeId node) {
    const NodeId kernel = dump_.role(node) == Role::Call ? dump_.callee(node) : kNone;
    if (kernel == kNone || !clues_[kernel].isKernel) return {};
    Attribution fused;
    for (const bool doubtful : {false, true}) {
      for (const NodeId part : dump_.body(dump_.node(kernel).graph)) {
        if (!computesValue(dump_.role(part)) || nodes_[part].doubtful != doubtful) continue;
        if (!fused.isKnown()) fused = {{}, Basis::Fused, doubtful, nodes_[part].scope};
        fused.origins.insert(fused.origins.end(), nodes_[part].origins.begin(), nodes_[part].origins.end());
      }
    }
    table_.dropRepeats(fused.origins);
    return fused;
  }

  // A pipeline sums a weight's gradient far from any node of the user's, so that goes with the weight's
  // reader.
  Attribution ofWeight(NodeId node) {
    const Atom weight = clues_[node].weight;
    if (weight.empty() || dump_.entry() == kNone) return {};
    if (weights_.empty()) {
      for (const NodeId parameter : dump_.parameters(dump_.entry()))
        weights_[traits_.nodes[parameter].label.hash()] = parameter;
    }
    const auto parameter = weights_.find(weight.hash());
    if (parameter == weights_.end()) return {};
    const NodeId reader = nearestKnown(parameter->second, true, [](NodeId /*other*/) { return true; });
    return reader != kNone && hasUserLine(reader) ? serving(node, reader) : Attribution();
  }

  Attribution ofServed(NodeId node) {
    if (!dump_.node(node).isOperation() || dump_.role(node) == Role::Return) return {};
    const NodeId served = servedBy(node);
    return served == kNone ? Attribution() : serving(node, served);
  }

  Attribution serving(NodeId node, NodeId served) const {
    Attribution attribution = nodes_[served];
    if (attribution.basis != Basis::Served) attribution.served = served;
    attribution.basis = Basis::Served;
    // A call does work of its own, which its neighbour's line only comes near.
    const Role role = dump_.role(node);
    if (role == Role::Call || role == Role::Partial || role == Role::Switch) {
      attribution.doubtful = true;
      attribution.scope = kNone;
      for (CallOrigin& origin : attribution.origins) origin.cell = kNone;
    }
    return attribution;
  }

  NodeId servedBy(NodeId node) const {
    const auto anything = [](NodeId /*other*/) { return true; };
    const NodeId before = nearestKnown(node, false, anything);
    const NodeId after = nearestKnown(node, true, anything);
    if (before == kNone || after == kNone) return before == kNone ? after : before;
    const Role role = dump_.role(node);
    if (clues_[node].finishesOperand || role == Role::Effect) return before;
    const bool handsOn = role == Role::TupleItem || role == Role::PassThrough;
    if (handsOn && producerOf(dump_, dump_.operand(node, 0)) == before) return before;
    // Data is moved between devices for the operator that nobody told how to split its work.
    if (clues_[before].hasDefaultLayout && !clues_[after].hasDefaultLayout) return before;
    // A sum of gradients for a weight is read only by the optimizer, where the user has no line.
    return hasUserLine(before) &&
                   (!hasUserLine(after) || (traits_.nodes[before].backward && !traits_.nodes[after].backward))
               ? before
               : after;
  }

  bool hasUserLine(NodeId node) const {
    const Frame* frame = table_.source(nodes_[node].origins[0].stack);
    return frame != nullptr && frame->user;
  }

  // The nearest operation with origins among its users or operands, by way of nodes that `mayPass` accepts.
  template <typename Predicate>
  NodeId nearestKnown(NodeId start, bool downstream, const Predicate& mayPass) const {
    std::vector<NodeId> queue = {start};
    NodeId fallback = kNone;
    for (size_t at = 0; at < queue.size(); ++at) {
      for (const NodeId next : neighboursOf(queue[at], downstream)) {
        if (!mayPass(next) || std::ranges::find(queue, next) != queue.end()) continue;
        if (!nodes_[next].isKnown()) {
          if (queue.size() < kMostNodesSearched) queue.push_back(next);
        } else if (traits_.nodes[next].backward == traits_.nodes[start].backward &&
                   dump_.role(next) != Role::Return) {
          return next;
        } else if (fallback == kNone && dump_.role(next) != Role::Return) {
          fallback = next;
        }
      }
    }
    return fallback;
  }

  // Through tuples and calls, which only a run of the stage sees through.
  std::vector<NodeId> neighboursInRun(StepId step, bool downstream) const {
    std::vector<StepId> steps = downstream ? execution_->users[step] : std::vector<StepId>();
    for (const Execution::Input& input : execution_->inputsOf(step)) {
      if (!downstream) steps.push_back(input.step);
    }
    std::vector<NodeId> neighbours;
    for (const StepId other : std::span(steps).first(std::min(steps.size(), kMostNodesSearched))) {
      if (dump_.node(execution_->steps[other].node).isOperation())
        neighbours.push_back(execution_->steps[other].node);
    }
    return neighbours;
  }

  // By data only: what merely waits for a node is not served by it.
  std::vector<NodeId> neighboursOf(NodeId node, bool downstream) const {
    if (node < firstSteps_.size() && firstSteps_[node] != kNone)
      return neighboursInRun(firstSteps_[node], downstream);
    std::vector<NodeId> neighbours;
    const auto carriesData = [&](NodeId user, const Reference& reference) {
      if (reference.use != Use::Operand) return false;
      if (dump_.role(user) == Role::Effect) return !downstream && reference.slot > 0;
      return dump_.role(user) != Role::PassThrough || reference.slot == 0;
    };
    if (downstream) {
      for (const ReferenceId use : dump_.uses(node)) {
        const Reference& reference = dump_.references()[use];
        if (neighbours.size() == kMostNodesSearched) break;
        if (carriesData(dump_.owner(reference), reference)) neighbours.push_back(dump_.owner(reference));
      }
      return neighbours;
    }
    for (const Reference& reference : dump_.references(node)) {
      const NodeId operand = dump_.target(reference);
      if (neighbours.size() == kMostNodesSearched) break;
      if (operand != kNone && carriesData(node, reference) && dump_.node(operand).isOperation() &&
          !traits_.nodes[operand].ordering)
        neighbours.push_back(operand);
    }
    return neighbours;
  }

  const Dump& dump_;
  const Traits& traits_;
  const std::vector<SourceClues>& clues_;
  OriginTable& table_;
  std::vector<Attribution>& nodes_;
  const Task& task_;
  Execution ownExecution_;
  const Execution* execution_ = nullptr;  // only of a stage with several graphs
  std::vector<StepId> firstSteps_;        // by node
  std::optional<std::unordered_map<Hash, std::vector<NodeId>>> byId_;
  std::unordered_map<Hash, NodeId> weights_;  // by name
  std::optional<std::string_view> top_;       // the path of the user's top Cell in the scopes
  std::unordered_map<const Stack*, StackId> printedStacks_;
};

}  // namespace

void completeProvenance(const CluedProgram& program, Provenance& provenance, const Task& task,
                        const Execution* execution) {
  Completer(program, provenance, task, execution).run();
}

}  // namespace irnav
