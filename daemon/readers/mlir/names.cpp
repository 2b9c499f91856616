#include "readers/mlir/names.h"

#include <algorithm>

namespace irnav::mlir {

void Names::openScope() {
  scopes_.push_back({shadowed_.size(), values_.size(), labels_.size(), builder_.nodeCount()});
}

void Names::resolveWaiting(const Scope& scope) {
  // A value that this scope lacks may yet be defined further out. A label may not.
  size_t kept = scope.values;
  for (size_t at = scope.values; at < values_.size(); ++at) {
    const NodeId node = visible(values_[at].name);
    if (node == kNone) {
      values_[kept++] = values_[at];
    } else {
      builder_.link(values_[at].reference, node);
    }
  }
  values_.resize(kept);
  for (size_t at = scope.labels; at < labels_.size(); ++at) {
    const NodeId node = visible(labels_[at].name);
    if (node >= scope.firstNode) builder_.link(labels_[at].reference, node);
  }
  labels_.resize(scope.labels);
}

void Names::closeScope() {
  const Scope scope = scopes_.back();
  scopes_.pop_back();
  resolveWaiting(scope);
  for (; shadowed_.size() > scope.shadowed; shadowed_.pop_back())
    visible_.set(shadowed_.back().name, shadowed_.back().node);
}

void Names::define(NodeId node) {
  const AtomId name = builder_.node(node).name;
  if (!scopes_.empty()) shadowed_.push_back({name, visible_[name]});
  visible_.set(name, node);
}

void Names::useValue(ReferenceId reference, AtomId name) {
  const NodeId node = visible(name);
  builder_.link(reference, node);
  if (node == kNone) values_.push_back({reference, name});
}

void Names::useAlias(ReferenceId reference, AtomId name) {
  const NodeId node = visible(name);
  builder_.link(reference, node);
  if (node == kNone) aliases_.push_back({reference, name});
}

void Names::defineSymbol(GraphId table, NodeId node) {
  symbols_.emplace(keyOf(table, builder_.node(node).name), node);
}

void Names::useSymbol(ReferenceId reference, AtomId name, GraphId from, bool nested) {
  symbolUses_.push_back({{reference, name}, from, nested});
}

NodeId Names::symbolIn(GraphId table, AtomId name) const {
  const auto found = symbols_.find(keyOf(table, name));
  return found == symbols_.end() ? kNone : found->second;
}

void Names::finish() {
  resolveWaiting({});
  for (const Waiting& use : aliases_) builder_.link(use.reference, visible(use.name));
  NodeId previous = kNone;
  for (const auto& [use, from, nested] : symbolUses_) {
    NodeId node = kNone;
    if (!nested) {
      for (GraphId table = from; node == kNone && table != kNone; table = builder_.graph(table).parent)
        node = symbolIn(table, use.name);
      if (node == kNone) node = symbolIn(kNone, use.name);
    } else if (previous != kNone && builder_.node(previous).role == Role::Graph) {
      node = symbolIn(builder_.node(previous).graph, use.name);
    }
    builder_.link(use.reference, node);
    previous = node;
  }
}

}  // namespace irnav::mlir
