// Links each use of a name to its definition. Most uses follow their definition and are linked at once;
// graphs and captures may be printed later, and wait for finish().
#pragma once

#include <bitset>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/dump_builder.h"
#include "readers/mindspore/names.h"
#include "readers/mindspore/node_index.h"
#include "readers/mindspore/renumbered_parameters.h"
#include "readers/mindspore/type_evidence.h"

namespace irnav::mindspore {

class Resolver {
 public:
  Resolver(DumpBuilder& builder, const Source& stage)
      : builder_(builder),
        types_(builder, stage),
        renumbered_(builder, stage),
        firstNode_(builder.nodeCount()) {}

  void expectRenumberedParameters() { isRenumbered_ = true; }

  // `instance` tells apart two graphs of one name; with the same, one graph is printed twice.
  void declareGraph(GraphId graph, std::string_view name, std::string_view instance);
  void declareParameter(NodeId node, const ParameterName& name);
  void declareNode(NodeId node, std::string_view debugName);
  bool hasParameter(GraphId graph, std::string_view name);

  // `name` is `%para2_x`, `$(@g:x)`, or a graph's name with or without `@`.
  void use(ReferenceId id, std::string_view name);
  void useParameterNamed(ReferenceId id, std::string_view name);
  void useParent(ReferenceId id, std::string_view name);
  void noteUseOfZero(ReferenceId id) { usesOfZero_.push_back(id); }

  void finish(bool isFailure);

 private:
  struct GraphUse {
    ReferenceId id;
    GraphId graph;  // that names it as its parent
    Hash name;
  };

  struct ParameterUse {
    ReferenceId id;
    std::optional<int64_t> number;
    Hash name;
  };

  struct Capture {
    ReferenceId id;
    Hash node;  // keys of a graph's name and a member's; 0 where it cannot be that
    Hash parameter;
  };

  struct GraphFacts {
    Hash name = 0;
    bool isReprint = false;
    NodeId earlierPrint = kNone;
  };

  GraphId graphOf(ReferenceId id) { return builder_.node(builder_.owner(id)).graph; }
  GraphFacts factsOf(GraphId graph) const { return graph < graphs_.size() ? graphs_[graph] : GraphFacts(); }
  void useParameter(ReferenceId id, const ParameterName& name, Hash owner = 0);
  void useCapture(ReferenceId id, std::string_view text);

  bool linkTo(ReferenceId id, NodeIndex& index, Hash key);
  void linkParameter(const ParameterUse& use, bool isFailure);
  bool linkEntryFunction(ReferenceId id);
  void linkNamesakesInOrder();
  void linkCaptures();
  void linkAmbiguousCapture(const Capture& use, NodeIndex& members);

  DumpBuilder& builder_;
  TypeEvidence types_;
  RenumberedParameters renumbered_;
  NodeId firstNode_;
  bool isRenumbered_ = false;

  std::vector<GraphFacts> graphs_;
  NodeIndex headers_;        // by the graph's name, without reprints
  NodeIndex prints_;         // likewise, with them
  NodeIndex instances_;      // by name and instance
  NodeIndex firstNumbered_;  // parameters by number
  NodeIndex reprinted_;      // by graph and number
  NodeIndex signatures_;     // by graph and name
  NodeIndex parameterNames_;
  std::bitset<1 << 15> mayBeParameterName_;  // spares the lookup for nearly every operator
  NodeIndex debugNames_;

  std::vector<GraphUse> graphUses_;
  std::vector<GraphUse> parentUses_;
  std::vector<ParameterUse> parameterUses_;
  std::vector<Capture> captures_;
  std::vector<ReferenceId> usesOfZero_;
  std::vector<std::pair<ReferenceId, Hash>> unmarkedCaptures_;
  std::unordered_map<Hash, ReferenceId> sharedLists_;
  ReferenceId entryFunctions_ = kNone;
  bool marksCaptures_ = false;
  bool mayPrintCapturesAsZero_ = false;
};

}  // namespace irnav::mindspore
