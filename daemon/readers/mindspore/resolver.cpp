#include "readers/mindspore/resolver.h"

#include <algorithm>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/type_evidence.h"
#include "readers/mindspore/unmarked_captures.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// Keeps the work linear. MindSpore stops evaluating at a depth of 1,000.
constexpr size_t kMostParents = 4096;
constexpr size_t kMostCandidatesToCompare = 256;

Hash graphKey(std::string_view name) {
  consume(name, "@");
  return hashOf(name);
}

// Damaged text could make a graph its own ancestor.
void breakParentLoops(DumpBuilder& builder) {
  std::vector<GraphId> reachedFrom(builder.graphCount(), kNone);
  for (GraphId start = 0; start < builder.graphCount(); ++start) {
    for (GraphId at = start; at != kNone && reachedFrom[at] == kNone; at = builder.graph(at).parent) {
      reachedFrom[at] = start;
      GraphId& parent = builder.graph(at).parent;
      if (parent != kNone && reachedFrom[parent] == start) parent = kNone;
    }
  }
}

}  // namespace

void Resolver::declareGraph(GraphId graph, std::string_view name, std::string_view instance) {
  const NodeId header = builder_.graph(graph).header;
  const Hash key = graphKey(name);
  graphs_.resize(builder_.graphCount());
  graphs_[graph] = {key, !instance.empty() && !instances_.try_emplace(mix(key, hashOf(instance))).second};
  prints_[key].push_back(header);
  if (!graphs_[graph].isReprint) headers_[key].push_back(header);
}

void Resolver::declareParameter(NodeId node, const ParameterName& name) {
  const GraphId graph = builder_.node(node).graph;
  const Hash nameKey = hashOf(name.name);
  signatures_[mix(graph, nameKey)].push_back(node);
  parameterNames_.emplace_back(node, nameKey);
  if (!name.number) return;
  Nodes& declarations = numbered_[*name.number];
  declarations.push_back(node);
  if (declarations.size() == 1 || *name.number <= 0 || factsOf(graph).isReprint) return;
  // A weight that two kernel graphs share is one parameter.
  const Node& second = builder_.node(node);
  builder_.addReference(node, {second.line, second.column, builder_.text(second.name).size()}, Use::Mention,
                        0, declarations[0]);
}

void Resolver::declareNode(NodeId node, std::string_view debugName) {
  const Node& declared = builder_.node(node);
  if (declared.name == 0) {
    mayPrintCapturesAsZero_ = builder_.text(declared.op) == "return";
    return;
  }
  if (latestByName_.size() <= declared.name) latestByName_.resize(size_t{declared.name} * 2, kNone);
  latestByName_[declared.name] = node;
  debugNames_.emplace_back(node, hashOf(debugName));
}

NodeId Resolver::localNode(GraphId graph, AtomId name) const {
  const NodeId node = name < latestByName_.size() ? latestByName_[name] : kNone;
  return node != kNone && builder_.node(node).graph == graph ? node : kNone;
}

bool Resolver::hasParameter(GraphId graph, std::string_view name) const {
  return signatures_.contains(mix(graph, hashOf(name)));
}

void Resolver::use(ReferenceId id, std::string_view name) {
  if (name.starts_with("$(")) return useCapture(id, name);
  if (!name.starts_with('%')) return pending_.push_back({id, Pending::Kind::Graph, graphKey(name)});
  if (const auto parameter = ParameterName::of(name)) return useParameter(id, *parameter);
  builder_.link(id, localNode(graphOf(id), builder_.intern(name)));
  if (name == "%0") usesOfZero_.push_back(id);
}

void Resolver::useParameterNamed(ReferenceId id, std::string_view name) {
  pending_.push_back({id, Pending::Kind::Name, 0, hashOf(name)});
}

void Resolver::useParent(ReferenceId id, std::string_view name) {
  marksCaptures_ = true;
  pending_.push_back({id, Pending::Kind::Parent, graphKey(name)});
}

void Resolver::useParameter(ReferenceId id, const ParameterName& name) {
  // In analyze_fail every inner parameter has the number 0.
  if (!name.number || *name.number == 0) {
    return pending_.push_back({id, Pending::Kind::Name, 0, hashOf(name.name), name.number.value_or(-1)});
  }
  const auto known = numbered_.find(*name.number);
  if (known == numbered_.end()) return pending_.push_back({id, Pending::Kind::Number, 0, 0, *name.number});
  const GraphId graph = graphOf(id);
  const bool isOwnReprint = factsOf(graph).isReprint && builder_.node(known->second.back()).graph == graph;
  builder_.link(id, isOwnReprint ? known->second.back() : known->second.front());
}

void Resolver::useCapture(ReferenceId id, std::string_view text) {
  marksCaptures_ = true;
  text = unwrapped(text.substr(1), '(', ')');
  const size_t colon = text.find(':');
  if (colon == kNowhere) return;
  const Hash graph = graphKey(text.substr(0, colon));
  const std::string_view name = text.substr(colon + 1);
  const auto parameter = name.starts_with('%') ? std::nullopt : ParameterName::of(name);
  if (parameter && parameter->number.value_or(0) != 0) return useParameter(id, *parameter);
  pending_.push_back({id, Pending::Kind::CapturedNode, graph, hashOf(name)});
  // A callee is printed without `paraN_`.
  if (parameter || builder_.reference(id).use == Use::Callee) {
    pending_.push_back(
        {id, Pending::Kind::CapturedParameter, graph, hashOf(parameter ? parameter->name : name)});
  }
}

bool Resolver::linkTo(ReferenceId id, const NodeTable& table, Hash key) {
  const auto found = table.find(key);
  if (found == table.end() || found->second.empty()) return false;
  if (found->second.size() == 1) {
    builder_.link(id, found->second[0]);
  } else if (const auto [first, isNew] = sharedLists_.try_emplace(key, id); isNew) {
    builder_.link(id, found->second);
  } else {
    builder_.linkLike(id, first->second);
  }
  return true;
}

void Resolver::linkParent(const Pending& use) {
  if (!linkTo(use.id, headers_, use.graph)) return;
  // Among graphs of one name, the evaluation stack has the parent nearest above.
  const Nodes& prints = prints_[use.graph];
  const auto below = std::ranges::lower_bound(prints, builder_.owner(use.id));
  const NodeId parent = below == prints.begin() ? prints.front() : *std::prev(below);
  builder_.graph(graphOf(use.id)).parent = builder_.node(parent).graph;
}

// The header spells the entry's parameters differently from a callee, but only some of them are functions.
bool Resolver::linkEntryFunction(ReferenceId id, TypeEvidence& types) {
  const GraphId graph = graphOf(id);
  if (builder_.reference(id).use != Use::Callee || parameterNames_.empty()) return false;
  const NodeId first = parameterNames_[0].first;
  if (builder_.node(first).graph != graph || first > builder_.graph(graph).header) return false;
  if (entryFunctions_ != kNone) {
    builder_.linkLike(id, entryFunctions_);
  } else {
    std::vector<NodeId> functions;
    for (const auto& [node, name] : parameterNames_) {
      if (builder_.node(node).graph == graph && types.declaresFunction(node)) functions.push_back(node);
    }
    builder_.link(id, functions);
    entryFunctions_ = id;
  }
  return builder_.reference(id).link != kNone;
}

void Resolver::linkByName(const Pending& use, bool isFailure, TypeEvidence& types) {
  GraphId graph = graphOf(use.id);
  for (size_t step = 0; graph != kNone && step < kMostParents; ++step, graph = builder_.graph(graph).parent) {
    if (linkTo(use.id, signatures_, mix(graph, use.name))) return;
  }
  if (isFailure || linkEntryFunction(use.id, types)) return;
  if (use.number == 0) {
    const auto zeros = numbered_.find(0);
    if (zeros != numbered_.end() && zeros->second.size() == 1) builder_.link(use.id, zeros->second[0]);
  } else if (!marksCaptures_ || builder_.reference(use.id).use == Use::Callee) {
    unmarkedCaptures_.emplace_back(use.id, use.name);
  }
}

// For each name that is captured from a graph, all that the graph has of that name.
Resolver::NodeTable Resolver::capturedNodes() {
  NodeTable captured(&memory_);
  for (const Pending& use : pending_) {
    if (use.kind == Pending::Kind::CapturedNode) captured.try_emplace(mix(use.graph, use.name, 0));
    if (use.kind == Pending::Kind::CapturedParameter) captured.try_emplace(mix(use.graph, use.name, 1));
  }
  if (captured.empty()) return captured;
  for (const Hash isParameter : {0, 1}) {
    for (const auto& [node, name] : isParameter != 0 ? parameterNames_ : debugNames_) {
      const GraphFacts graph = factsOf(builder_.node(node).graph);
      const auto found = captured.find(mix(graph.name, name, isParameter));
      if (found != captured.end() && !graph.isReprint) found->second.push_back(node);
    }
  }
  return captured;
}

void Resolver::linkCapture(const Pending& use, const NodeTable& captured, TypeEvidence& types) {
  const Hash key = mix(use.graph, use.name, use.kind == Pending::Kind::CapturedParameter ? 1 : 0);
  const Nodes& named = captured.at(key);
  if (named.empty()) return;
  const bool hasNodes = builder_.reference(use.id).link != kNone;
  if (!hasNodes && (named.size() == 1 || named.size() > kMostCandidatesToCompare)) {
    linkTo(use.id, captured, key);
    return;
  }
  std::vector<NodeId> candidates(named.begin(),
                                 named.begin() + std::min(named.size(), kMostCandidatesToCompare));
  if (const auto nodes = captured.find(mix(use.graph, use.name, 0)); hasNodes && nodes != captured.end()) {
    if (nodes->second.size() > kMostCandidatesToCompare) return;
    candidates.insert(candidates.end(), nodes->second.begin(), nodes->second.end());
  }
  std::vector<NodeId> fitting = candidates;
  std::erase_if(fitting, [&](NodeId node) { return types.rulesOut(use.id, node); });
  builder_.link(use.id, fitting.empty() ? candidates : fitting);
}

void Resolver::finish(bool isFailure) {
  for (const Pending& use : pending_) {
    if (use.kind == Pending::Kind::Parent) linkParent(use);
  }
  breakParentLoops(builder_);

  TypeEvidence types(builder_, stage_);
  const NodeTable captured = capturedNodes();
  std::vector<ReferenceId> graphUses;
  for (const Pending& use : pending_) {
    switch (use.kind) {
      case Pending::Kind::Graph:
        if (linkTo(use.id, headers_, use.graph) && !marksCaptures_) graphUses.push_back(use.id);
        break;
      case Pending::Kind::Number:
        if (const auto found = numbered_.find(use.number); found != numbered_.end() && use.number > 0) {
          builder_.link(use.id, found->second.front());
        }
        break;
      case Pending::Kind::Name:
        linkByName(use, isFailure, types);
        break;
      case Pending::Kind::CapturedNode:
      case Pending::Kind::CapturedParameter:
        linkCapture(use, captured, types);
        break;
      case Pending::Kind::Parent:
        break;
    }
  }
  linkUnmarkedParameters(builder_, unmarkedCaptures_, parameterNames_, graphUses);
  if (mayPrintCapturesAsZero_ && !marksCaptures_) unlinkDoubtfulZeros(builder_, usesOfZero_, types);
}

}  // namespace irnav::mindspore
