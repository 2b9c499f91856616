#include "analysis/matching/excerpts.h"

#include <algorithm>
#include <unordered_map>

namespace irnav {
namespace {

// Whether an excerpt's graph is missing from the next stage, while source frames can show where its nodes
// went.
bool wasInlined(const Program& excerpt, const Dump& whole) {
  if (excerpt.dump.entry() == kNone || excerpt.traits.frames.empty()) return false;
  const NodeId header = excerpt.dump.graph(excerpt.dump.entry()).header;
  return header != kNone && std::ranges::none_of(whole.graphs(), [&](const Graph& graph) {
           return graph.header != kNone && whole.name(graph.header) == excerpt.dump.name(header);
         });
}

struct NamedGraphs {
  const Dump& dump;
  std::vector<Features>& features;
  std::vector<Hash> names;  // by graph
  std::unordered_map<Hash, std::vector<GraphId>> graphsByName;

  NamedGraphs(const Dump& dump, std::vector<Features>& features) : dump(dump), features(features) {
    for (const Graph& graph : dump.graphs()) {
      const Hash name = graph.header == kNone ? 0 : mix(1, dump.name(graph.header).hash());
      if (name != 0) graphsByName[name].push_back(static_cast<GraphId>(names.size()));
      names.push_back(name);
    }
  }

  Hash parentName(GraphId graph) const {
    const GraphId parent = dump.graph(graph).parent;
    return parent == kNone ? 0 : dump.name(dump.graph(parent).header).hash();
  }

  std::unordered_map<Hash, size_t> contentsOf(GraphId graph) const {
    std::unordered_map<Hash, size_t> counts;
    for (const auto nodes : {dump.parameters(graph), dump.body(graph)}) {
      for (const NodeId node : nodes) {
        const Features& own = features[node];
        ++counts[mix(own.op, own.stack, own.type, own.attributes)];
      }
    }
    return counts;
  }
};

// Several graphs of `whole` may have the name of the excerpt's graph. All but those that fit it best get
// another name here, so that they cannot be matched with it.
void renameMisfits(const NamedGraphs& excerpt, NamedGraphs& whole) {
  for (const auto& [name, namesakes] : whole.graphsByName) {
    const auto shown = excerpt.graphsByName.find(name);
    if (namesakes.size() == 1 || shown == excerpt.graphsByName.end() || shown->second.size() > 1) continue;
    const auto wanted = excerpt.contentsOf(shown->second[0]);
    std::vector<std::tuple<bool, size_t, ptrdiff_t>> fits;  // the parent, what is common, and what is not
    for (const GraphId graph : namesakes) {
      size_t common = 0;
      for (const auto& [content, count] : whole.contentsOf(graph)) {
        if (const auto found = wanted.find(content); found != wanted.end())
          common += std::min(count, found->second);
      }
      fits.emplace_back(agree(excerpt.parentName(shown->second[0]), whole.parentName(graph)), common,
                        -std::ssize(whole.dump.body(graph)));
    }
    const auto best = std::ranges::max(fits);
    for (size_t at = 0; at < namesakes.size(); ++at) {
      if (fits[at] != best) whole.names[namesakes[at]] = mix(name, at);
    }
  }
}

}  // namespace

void confineToGraphs(const Program& from, const Program& to, std::vector<Features>& before,
                     std::vector<Features>& after) {
  if (wasInlined(from, to.dump)) return;
  NamedGraphs earlier(from.dump, before);
  NamedGraphs later(to.dump, after);
  renameMisfits(earlier, later);
  renameMisfits(later, earlier);
  for (const NamedGraphs* side : {&earlier, &later}) {
    for (NodeId node = 0; node < side->features.size(); ++node) {
      const GraphId graph = side->dump.node(node).graph;
      if (graph != kNone && side->names[graph] != 0)
        side->features[node].op = mix(side->features[node].op, side->names[graph]);
    }
  }
}

}  // namespace irnav
