#include "readers/mindspore/source_clues.h"

#include "readers/mindspore/borrowed_frames.h"
#include "readers/mindspore/brackets.h"
#include "readers/mindspore/call_sites.h"
#include "readers/mindspore/settings.h"
#include "support/hash_table.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// Gradients/Default/net-Net/layers-CellList/0-Dense/Grad_MatMul has the path net.layers.0.
SourceClues cluesInScope(std::string_view scope, AtomPool& atoms) {
  SourceClues clues;
  std::string path;
  for (std::string_view part : split(scope, '/')) {
    if (const size_t dash = part.rfind('-'); dash != std::string_view::npos) {
      path.append(path.empty() ? "" : ".").append(part.substr(0, dash));
    } else if (consume(part, "Grad_")) {
      clues.gradientOf = atoms.intern(part);
    }
  }
  clues.path = atoms.intern(path);
  return clues;
}

void readPacking(const Dump& dump, NodeId node, const Traits& traits, Clues& all) {
  const std::string_view op = dump.op(node).text();
  const auto constants = traits.constants(node);
  if (constants.size() < 2) return;
  SourceClues& clues = all.nodes[node];
  if (op == "make_keyword_arg" || op == "extract_keyword_arg") {
    clues.packing = SourceClues::Packing::Keyword;
  } else if (op == "dict_getitem") {
    clues.packing = SourceClues::Packing::Entry;
    clues.keys = all.atoms.intern(constants[1].text());
  } else if (op == "make_dict") {
    clues.packing = SourceClues::Packing::Dictionary;
    const auto keys = splitList(unwrapped(constants[0].text(), '(', ')'), Quoting::Nearest);
    clues.keys = all.atoms.intern(join({keys.begin(), keys.end()}, "\n"));
  }
}

void readGraphClues(const NodeTraits& graph, GraphKind kind, SourceClues& clues) {
  const std::string_view name = graph.label.text();
  clues.isCell = kind == GraphKind::Plain && name.ends_with("_construct");
  clues.isReused = clues.isCell && name.starts_with("CR_");
  clues.isKernel = contains(graph.attributes.text(), "graph_kernel:");
}

}  // namespace

Clues readSourceClues(const Program& program) {
  const auto& [dump, traits] = program;
  Clues all = {std::vector<SourceClues>(dump.nodeCount())};
  HashTable<SourceClues> known;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const NodeTraits& node = traits.nodes[id];
    if (dump.role(id) == Role::Graph) {
      readGraphClues(node, dump.graph(dump.node(id).graph).kind, all.nodes[id]);
      continue;
    }
    const Atom scope = node.scope.empty() ? node.fullName.scope : node.scope;
    const auto [entry, isNew] = known.tryAdd(mix(scope.hash(), node.attributes.hash()));
    if (isNew) {
      entry = cluesInScope(scope.text(), all.atoms);
      entry.finishesOperand = contains(node.attributes.text(), "instance name: forward_op");
      entry.hasDefaultLayout = contains(node.attributes.text(), "gen_strategy:");
      entry.weight = all.atoms.intern(attributeIn(node.attributes.text(), "mirror_user_id"));
      entry.recomputation = all.atoms.intern(attributeIn(node.attributes.text(), "recompute_id"));
      entry.isRecomputedCopy = attributeIn(node.attributes.text(), "duplicated") == "Bool(1)";
    }
    all.nodes[id] = entry;
    readPacking(dump, id, traits, all);
  }
  findCallSites(program, all);
  markBorrowedFrames(program, all);
  all.atoms.shrink();
  return all;
}

}  // namespace irnav::mindspore
