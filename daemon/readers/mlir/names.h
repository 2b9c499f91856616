// Which definition a name means. Values and labels follow the nesting of regions, and may be used before they
// are defined; symbols and aliases are looked up once everything has been read.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "model/dump_builder.h"
#include "readers/nodes_by_name.h"

namespace irnav::mlir {

class Names {
 public:
  explicit Names(DumpBuilder& builder) : builder_(builder) {}

  void openScope();
  void closeScope();

  // A value, label or alias, under the node's name.
  void define(NodeId node);
  NodeId visible(AtomId name) const { return visible_[name]; }

  void useValue(ReferenceId reference, AtomId name);
  void useLabel(ReferenceId reference, AtomId name) { labels_.push_back({reference, name}); }
  void useAlias(ReferenceId reference, AtomId name);

  // `table` is the graph that holds the symbol, or kNone at the top.
  void defineSymbol(GraphId table, NodeId node);
  bool hasSymbol(GraphId table, AtomId name) const { return symbols_.contains(keyOf(table, name)); }
  // With `nested`, it is the b of @a::@b, and a was the use before.
  void useSymbol(ReferenceId reference, AtomId name, GraphId from, bool nested);

  void finish();

 private:
  struct Waiting {
    ReferenceId reference;
    AtomId name;
  };
  struct SymbolUse {
    Waiting use;
    GraphId from;
    bool nested;
  };
  struct Shadowed {
    AtomId name;
    NodeId node;
  };
  struct Scope {
    size_t shadowed = 0;
    size_t values = 0;
    size_t labels = 0;
    NodeId firstNode = 0;
  };

  static uint64_t keyOf(GraphId table, AtomId name) { return (uint64_t{table} << 32) | name; }
  NodeId symbolIn(GraphId table, AtomId name) const;
  void resolveWaiting(const Scope& scope);

  DumpBuilder& builder_;
  NodesByName visible_;
  std::deque<Shadowed> shadowed_;
  std::vector<Scope> scopes_;
  std::vector<Waiting> values_;
  std::vector<Waiting> labels_;
  std::vector<Waiting> aliases_;
  std::unordered_map<uint64_t, NodeId> symbols_;
  std::vector<SymbolUse> symbolUses_;
};

}  // namespace irnav::mlir
