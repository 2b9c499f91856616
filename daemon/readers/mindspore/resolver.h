// Links each use of a name to its definition. Most uses follow their definition and are linked at once;
// graphs and captures may be printed later, and wait for finish().
#pragma once

#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/dump_builder.h"
#include "readers/mindspore/names.h"
#include "support/source.h"

namespace irnav::mindspore {

class TypeEvidence;

class Resolver {
 public:
  Resolver(DumpBuilder& builder, const Source& stage) : builder_(builder), stage_(stage) {}

  // `instance` tells apart two graphs of one name; with the same, one graph is printed twice.
  void declareGraph(GraphId graph, std::string_view name, std::string_view instance);
  void declareParameter(NodeId node, const ParameterName& name);
  void declareNode(NodeId node, std::string_view debugName);
  bool isDefined(GraphId graph, AtomId name) const { return localNode(graph, name) != kNone; }
  bool hasParameter(GraphId graph, std::string_view name) const;

  // `name` is `%3`, `%para2_x`, `$(@g:x)`, or a graph's name with or without `@`.
  void use(ReferenceId id, std::string_view name);
  void useParameterNamed(ReferenceId id, std::string_view name);
  void useParent(ReferenceId id, std::string_view name);

  void finish(bool isFailure);

 private:
  using Nodes = std::pmr::vector<NodeId>;
  using NodeTable = std::pmr::unordered_map<Hash, Nodes>;

  struct Pending {
    enum class Kind : uint8_t { Graph, Parent, Number, Name, CapturedNode, CapturedParameter };
    ReferenceId id;
    Kind kind;
    Hash graph = 0;
    Hash name = 0;
    int64_t number = -1;
  };

  struct GraphFacts {
    Hash name = 0;
    bool isReprint = false;
  };

  NodeId localNode(GraphId graph, AtomId name) const;
  GraphId graphOf(ReferenceId id) { return builder_.node(builder_.owner(id)).graph; }
  GraphFacts factsOf(GraphId graph) const { return graph < graphs_.size() ? graphs_[graph] : GraphFacts(); }
  void useParameter(ReferenceId id, const ParameterName& name);
  void useCapture(ReferenceId id, std::string_view text);

  bool linkTo(ReferenceId id, const NodeTable& table, Hash key);
  void linkParent(const Pending& use);
  void linkByName(const Pending& use, bool isFailure, TypeEvidence& types);
  bool linkEntryFunction(ReferenceId id, TypeEvidence& types);
  void linkCapture(const Pending& use, const NodeTable& captured, TypeEvidence& types);
  NodeTable capturedNodes();

  DumpBuilder& builder_;
  const Source& stage_;
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<NodeId> latestByName_;  // by AtomId
  std::vector<std::pair<NodeId, Hash>> debugNames_;
  std::vector<GraphFacts> graphs_;
  NodeTable headers_{&memory_};     // by the graph's name, without reprints
  NodeTable prints_{&memory_};      // by the graph's name, in text order
  NodeTable instances_{&memory_};   // by name and instance
  NodeTable numbered_{&memory_};    // parameters by number
  NodeTable signatures_{&memory_};  // parameters by graph and name
  std::vector<std::pair<NodeId, Hash>> parameterNames_;
  std::pmr::unordered_map<Hash, ReferenceId> sharedLists_{&memory_};
  std::vector<Pending> pending_;
  std::vector<ReferenceId> usesOfZero_;
  std::vector<std::pair<ReferenceId, Hash>> unmarkedCaptures_;
  ReferenceId entryFunctions_ = kNone;
  bool marksCaptures_ = false;
  bool mayPrintCapturesAsZero_ = false;
};

}  // namespace irnav::mindspore
