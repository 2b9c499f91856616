// With MS_DEV_SAVE_GRAPHS_SORT_MODE=1, every graph numbers its parameters anew, so a number alone names none
// of them. A graph also reprints the nodes that it takes from its parents, and those still use the parents'
// names.
#pragma once

#include <unordered_map>
#include <vector>

#include "model/dump_builder.h"
#include "readers/mindspore/names.h"
#include "support/source.h"

namespace irnav::mindspore {

class RenumberedParameters {
 public:
  RenumberedParameters(DumpBuilder& builder, const Source& stage) : builder_(builder), stage_(stage) {}

  // `name` must have a number. `owner` is the hash of the `g` in `$(@g:para3_x)`, or 0 for a plain use.
  void use(ReferenceId id, const ParameterName& name, Hash owner) {
    uses_.push_back({id, name.number.value_or(0), hashOf(name.name), owner});
  }

  // Finds the reprints, and links all uses. The nodes from `first` on are this dump's, and the parents of its
  // graphs must be known.
  void link(NodeId first);

 private:
  struct Use {
    ReferenceId id;
    int64_t number;
    Hash name;
    Hash owner;
  };
  struct Declared {
    NodeId node = kNone;
    Hash name = 0;
  };

  void indexDeclarations(NodeId first);
  Declared declared(GraphId graph, int64_t number) const;
  void findReprints(NodeId first);
  NodeId plainTarget(const Use& use) const;

  DumpBuilder& builder_;
  const Source& stage_;
  std::vector<Use> uses_;
  std::unordered_map<Hash, Declared> declarations_;  // by graph and number; the header's under kNone as well
  std::unordered_map<Hash, GraphId> graphsByName_;
  Reprints reprints_;
};

}  // namespace irnav::mindspore
