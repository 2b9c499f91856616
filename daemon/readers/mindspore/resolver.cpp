#include "readers/mindspore/resolver.h"

#include "readers/mindspore/brackets.h"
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
  const Hash instanceKey = mix(key, hashOf(instance));
  const NodeId earlier = prints_.last(key);
  const bool isReprint = earlier != kNone && !instance.empty() && instances_.last(instanceKey) != kNone;
  graphs_.resize(builder_.graphCount());
  graphs_[graph] = {key, isReprint, earlier};
  prints_.add(key, header);
  instances_.add(instanceKey, header);
  if (!isReprint) headers_.add(key, header);
}

void Resolver::declareParameter(NodeId node, const ParameterName& name) {
  const Node declared = builder_.node(node);
  const Hash nameKey = hashOf(name.name);
  signatures_.add(mix(declared.graph, nameKey), node);
  parameterNames_.add(nameKey, node);
  mayBeParameterName_.set(nameKey % mayBeParameterName_.size());
  if (!name.number) return;
  const NodeId first = firstNumbered_.last(*name.number);
  if (first == kNone || *name.number == 0) {
    firstNumbered_.add(*name.number, node);
  } else if (factsOf(declared.graph).isReprint) {
    reprinted_.add(mix(declared.graph, *name.number), node);
  } else if (isRenumbered_ || builder_.text(builder_.node(first).name) != builder_.text(declared.name)) {
    // An excerpt has no header to announce it.
    isRenumbered_ = true;
  } else {  // a weight that two kernel graphs share is one parameter
    builder_.addReference(node, {declared.line, declared.column, builder_.text(declared.name).size()},
                          Use::Mention, 0, first);
  }
}

void Resolver::declareNode(NodeId node, std::string_view debugName) {
  if (builder_.node(node).name != 0) return debugNames_.add(hashOf(debugName), node);
  mayPrintCapturesAsZero_ = builder_.text(builder_.node(node).op) == "return";
}

bool Resolver::hasParameter(GraphId graph, std::string_view name) {
  const Hash key = hashOf(name);
  return mayBeParameterName_[key % mayBeParameterName_.size()] && signatures_.last(mix(graph, key)) != kNone;
}

void Resolver::use(ReferenceId id, std::string_view name) {
  if (name.starts_with("$(")) return useCapture(id, name);
  if (!name.starts_with('%')) return graphUses_.push_back({id, kNone, graphKey(name)});
  if (const auto parameter = ParameterName::of(name)) useParameter(id, *parameter);
}

void Resolver::useParameterNamed(ReferenceId id, std::string_view name) {
  parameterUses_.push_back({id, std::nullopt, hashOf(name)});
}

void Resolver::useParent(ReferenceId id, std::string_view name) {
  marksCaptures_ = true;
  const Hash key = graphKey(name);
  const GraphId graph = graphOf(id);
  parentUses_.push_back({id, graph, key});
  // Among graphs of one name, the evaluation stack has the parent nearest above.
  const NodeId above = key == factsOf(graph).name ? factsOf(graph).earlierPrint : prints_.last(key);
  if (above != kNone) builder_.graph(graph).parent = builder_.node(above).graph;
}

void Resolver::useParameter(ReferenceId id, const ParameterName& name, Hash owner) {
  // In analyze_fail every inner parameter has the number 0.
  const int64_t number = name.number.value_or(0);
  if (isRenumbered_ && number > 0) return renumbered_.use(id, name, owner);
  const NodeId first = number > 0 ? firstNumbered_.last(number) : kNone;
  if (first == kNone) return parameterUses_.push_back({id, name.number, hashOf(name.name)});
  const NodeId own = reprinted_.entries().empty() ? kNone : reprinted_.last(mix(graphOf(id), number));
  builder_.link(id, own != kNone ? own : first);
}

void Resolver::useCapture(ReferenceId id, std::string_view text) {
  marksCaptures_ = true;
  text = unwrapped(text.substr(1), '(', ')');
  const size_t colon = text.find(':');
  if (colon == kNowhere) return;
  const std::string_view name = text.substr(colon + 1);
  const auto parameter = ParameterName::of(name);
  const Hash graph = graphKey(text.substr(0, colon));
  if (parameter && parameter->number.value_or(0) != 0) return useParameter(id, *parameter, graph);
  // A callee is printed without `paraN_`.
  const bool mayBeParameter = parameter || builder_.reference(id).use == Use::Callee;
  captures_.push_back({id, mix(graph, hashOf(name), 0),
                       mayBeParameter ? mix(graph, hashOf(parameter ? parameter->name : name), 1) : 0});
}

bool Resolver::linkTo(ReferenceId id, NodeIndex& index, Hash key) {
  const NodeId last = index.last(key);
  if (last == kNone) return false;
  if (!index.hasSeveral(key)) {
    builder_.link(id, last);
  } else if (const auto [first, isNew] = sharedLists_.try_emplace(key, id); isNew) {
    builder_.link(id, index.all(key));
  } else {
    builder_.linkLike(id, first->second);
  }
  return true;
}

// The header spells the entry's parameters differently from a callee, but only some of them are functions.
bool Resolver::linkEntryFunction(ReferenceId id) {
  const auto parameters = parameterNames_.entries();
  if (builder_.reference(id).use != Use::Callee || parameters.empty()) return false;
  const GraphId graph = graphOf(id);
  const NodeId header = builder_.graph(graph).header;
  if (builder_.node(parameters[0].node).graph != graph || parameters[0].node > header) return false;
  if (entryFunctions_ != kNone) {
    builder_.linkLike(id, entryFunctions_);
  } else {
    std::vector<NodeId> functions;
    for (const NodeIndex::Entry& each : parameters) {
      if (builder_.node(each.node).graph == graph && types_.declaresFunction(each.node))
        functions.push_back(each.node);
    }
    builder_.link(id, functions);
    entryFunctions_ = id;
  }
  return builder_.reference(id).link != kNone;
}

void Resolver::linkParameter(const ParameterUse& use, bool isFailure) {
  if (const int64_t number = use.number.value_or(0); number != 0) {
    return builder_.link(use.id, number > 0 ? firstNumbered_.last(number) : kNone);
  }
  GraphId graph = graphOf(use.id);
  for (size_t step = 0; graph != kNone && step < kMostParents; ++step, graph = builder_.graph(graph).parent) {
    if (linkTo(use.id, signatures_, mix(graph, use.name))) return;
  }
  if (isFailure || linkEntryFunction(use.id)) return;
  if (use.number) {
    if (!firstNumbered_.hasSeveral(0)) builder_.link(use.id, firstNumbered_.last(0));
  } else if (!marksCaptures_ || builder_.reference(use.id).use == Use::Callee) {
    unmarkedCaptures_.emplace_back(use.id, use.name);
  }
}

// A generated graph may give all its parameters one name. A statement that uses that name once for each of
// them passes them on in order.
void Resolver::linkNamesakesInOrder() {
  for (auto first = parameterUses_.begin(); first != parameterUses_.end();) {
    const NodeId user = builder_.owner(first->id);
    const auto end = std::find_if(first, parameterUses_.end(), [&](const ParameterUse& use) {
      return use.name != first->name || builder_.owner(use.id) != user;
    });
    const Hash key = mix(graphOf(first->id), first->name);
    std::vector<NodeId> namesakes = end - first > 1 ? signatures_.all(key) : std::vector<NodeId>();
    std::ranges::sort(namesakes);
    if (std::ssize(namesakes) == end - first) {
      for (const NodeId parameter : namesakes) builder_.link(first++->id, parameter);
    }
    first = end;
  }
}

void Resolver::linkCaptures() {
  if (captures_.empty()) return;
  NodeIndex wanted;
  for (const Capture& use : captures_) {
    wanted.add(use.node, 0);
    if (use.parameter != 0) wanted.add(use.parameter, 0);
  }
  NodeIndex members;
  for (const Hash isParameter : {0, 1}) {
    for (const NodeIndex::Entry& each : (isParameter != 0 ? parameterNames_ : debugNames_).entries()) {
      const GraphFacts graph = factsOf(builder_.node(each.node).graph);
      const Hash key = mix(graph.name, each.key, isParameter);
      if (!graph.isReprint && wanted.last(key) != kNone) members.add(key, each.node);
    }
  }
  for (const Capture& use : captures_) {
    if (members.hasSeveral(use.node) || (use.parameter != 0 && members.last(use.parameter) != kNone)) {
      linkAmbiguousCapture(use, members);
    } else {
      builder_.link(use.id, members.last(use.node));
    }
  }
}

void Resolver::linkAmbiguousCapture(const Capture& use, NodeIndex& members) {
  const Hash key = mix(use.node, use.parameter);
  if (const auto known = sharedLists_.find(key); known != sharedLists_.end()) {
    return builder_.linkLike(use.id, known->second);
  }
  std::vector<NodeId> candidates = members.all(use.parameter);
  for (const NodeId node : members.all(use.node)) candidates.push_back(node);
  std::vector<NodeId> fitting;
  if (candidates.size() > kMostCandidatesToCompare) {
    sharedLists_[key] = use.id;
  } else if (candidates.size() > 1) {
    for (const NodeId node : candidates) {
      if (!types_.rulesOut(use.id, node)) fitting.push_back(node);
    }
  }
  builder_.link(use.id, fitting.empty() ? candidates : fitting);
}

void Resolver::finish(bool isFailure) {
  for (const GraphUse& use : parentUses_) {
    GraphId& parent = builder_.graph(use.graph).parent;
    if (linkTo(use.id, headers_, use.name) && parent == kNone)
      parent = builder_.node(headers_.last(use.name)).graph;
  }
  breakParentLoops(builder_);
  for (const GraphUse& use : graphUses_) linkTo(use.id, headers_, use.name);
  for (const ParameterUse& use : parameterUses_) linkParameter(use, isFailure);
  if (isRenumbered_) renumbered_.link(firstNode_);
  if (isFailure) linkNamesakesInOrder();
  linkCaptures();

  if (!unmarkedCaptures_.empty()) {
    std::vector<ReferenceId> graphUses;
    graphUses.reserve(graphUses_.size());
    for (const GraphUse& use : graphUses_) graphUses.push_back(use.id);
    linkUnmarkedParameters(builder_, unmarkedCaptures_, parameterNames_, graphUses);
  }
  if (mayPrintCapturesAsZero_ && !marksCaptures_) unlinkDoubtfulZeros(builder_, usesOfZero_, types_);
}

}  // namespace irnav::mindspore
