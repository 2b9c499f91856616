#include "readers/mindspore/renumbered_parameters.h"

#include <algorithm>

#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr size_t kMostAncestors = 64;

// A reprint differs from its original only in the numbers of nodes. `earlier` has the hashes of its graph's
// nodes so far, which stand in for those numbers.
Hash hashWithoutNumbers(std::string_view text, const std::vector<Hash>& earlier) {
  Hash hash = 0;
  for (const std::string_view piece : split(text, '%')) {
    const size_t digits = countDigits(piece);
    const auto number = static_cast<size_t>(parseInteger(piece.substr(0, digits)).value_or(-1));
    hash = mix(hash, number < earlier.size() ? earlier[number] : 0, hashOf(piece.substr(digits)));
  }
  return hash;
}

}  // namespace

void RenumberedParameters::indexDeclarations(NodeId first) {
  for (NodeId id = builder_.nodeCount(); id-- > first;) {
    const Node node = builder_.node(id);
    std::string_view text = builder_.text(node.name);
    if (node.role == Role::Graph && consume(text, "@")) graphsByName_[hashOf(text)] = node.graph;
    const auto name = node.role == Role::Parameter ? ParameterName::of(text) : std::nullopt;
    if (!name || !name->number) continue;
    const Declared parameter{id, hashOf(name->name)};
    declarations_[mix(node.graph, *name->number)] = parameter;
    if (id < builder_.graph(node.graph).header) declarations_[mix(kNone, *name->number)] = parameter;
  }
}

RenumberedParameters::Declared RenumberedParameters::declared(GraphId graph, int64_t number) const {
  const auto found = declarations_.find(mix(graph, number));
  return found == declarations_.end() ? Declared() : found->second;
}

void RenumberedParameters::findReprints(NodeId first) {
  std::vector<std::pair<NodeId, Hash>> hashes;
  std::unordered_map<Hash, NodeId> nodes;  // by graph and hash
  std::vector<Hash> earlier;
  for (NodeId id = first; id < builder_.nodeCount(); ++id) {
    const Node node = builder_.node(id);
    if (node.role == Role::Graph) earlier.clear();
    if (!node.isOperation() || node.role == Role::Return) continue;
    earlier.push_back(hashWithoutNumbers(readText(stage_, node), earlier));
    hashes.emplace_back(id, earlier.back());
    nodes.emplace(mix(node.graph, earlier.back()), id);
  }
  for (const auto& [id, hash] : hashes) {
    NodeId original = id;
    GraphId graph = builder_.graph(builder_.node(id).graph).parent;
    for (size_t step = 0; graph != kNone && step < kMostAncestors;
         ++step, graph = builder_.graph(graph).parent) {
      if (const auto twin = nodes.find(mix(graph, hash)); twin != nodes.end()) original = twin->second;
    }
    if (original == id) continue;
    reprints_.emplace_back(id, original);
    builder_.addReprint(id, original);
  }
}

// Gives the nearest parameter of that number and name, as seen from the graph that the user belongs to.
NodeId RenumberedParameters::plainTarget(const Use& use) const {
  if (const NodeId ofEntry = declared(kNone, use.number).node; ofEntry != kNone) return ofEntry;
  const GraphId own = builder_.node(originalOf(reprints_, builder_.owner(use.id))).graph;
  GraphId graph = own;
  for (size_t step = 0; graph != kNone && step < kMostAncestors;
       ++step, graph = builder_.graph(graph).parent) {
    const Declared parameter = declared(graph, use.number);
    if (parameter.node != kNone && parameter.name == use.name) return parameter.node;
  }
  return declared(own, use.number).node;
}

void RenumberedParameters::link(NodeId first) {
  findReprints(first);
  indexDeclarations(first);
  for (const Use& use : uses_) {
    if (use.owner == 0) {
      builder_.link(use.id, plainTarget(use));
    } else {
      const auto owner = graphsByName_.find(use.owner);
      builder_.link(use.id, declared(owner == graphsByName_.end() ? kNone : owner->second, use.number).node);
    }
  }
}

}  // namespace irnav::mindspore
