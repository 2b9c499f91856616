// Inlining clones a graph for all its callers but one, mostly the last, which gets the original nodes. Fresh
// clones may lack a type. Differentiation clones for all callers, and then the first copy is the one to look
// at.
#include "analysis/matching/originals.h"

#include <algorithm>
#include <utility>

namespace irnav {
namespace {

bool hasGradients(const std::vector<Features>& features) {
  return std::ranges::any_of(features, &Features::backward);
}

// For each earlier graph, a later node that is the only one of its copies to have a type, or kNone.
std::vector<NodeId> typedOriginals(const std::vector<Link>& links, const Dump& from,
                                   const std::vector<Features>& after) {
  struct Copies {
    uint32_t all = 0;
    uint32_t typed = 0;
    NodeId lastTyped = kNone;
  };
  std::vector<Copies> copies(from.nodeCount());
  for (const Link& link : links) {
    if (link.kind == Link::Kind::StandIn) continue;
    ++copies[link.from].all;
    if (after[link.to].type == 0) continue;
    ++copies[link.from].typed;
    copies[link.from].lastTyped = link.to;
  }
  std::vector<NodeId> originals(from.graphs().size(), kNone);
  for (NodeId node = 0; node < copies.size(); ++node) {
    const GraphId graph = from.node(node).graph;
    if (graph != kNone && copies[node].all > 1 && copies[node].typed == 1)
      originals[graph] = copies[node].lastTyped;
  }
  return originals;
}

}  // namespace

void chooseOriginals(std::vector<Link>& links, const Dump& from, const std::vector<Features>& before,
                     const std::vector<Features>& after) {
  const NodeId usualPlace =
      !hasGradients(before) && hasGradients(after) ? 0 : static_cast<NodeId>(after.size());
  const std::vector<NodeId> typed = typedOriginals(links, from, after);
  const auto doubt = [&](const Link& link) {
    const GraphId graph = from.node(link.from).graph;
    const NodeId place = graph == kNone || typed[graph] == kNone ? usualPlace : typed[graph];
    return std::pair(after[link.to].type == 0, std::max(place, link.to) - std::min(place, link.to));
  };
  std::vector<Link*> originals(before.size());
  for (Link& link : links) {
    Link*& original = originals[link.from];
    if (link.kind == Link::Kind::Pair && link.evidence > Evidence::GradientId) original = &link;
    if (link.kind != Link::Kind::Copy || original == nullptr || !link.sure || doubt(link) >= doubt(*original))
      continue;
    std::swap(link.kind, original->kind);
    original = &link;
  }
}

}  // namespace irnav
