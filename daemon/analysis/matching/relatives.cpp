#include "analysis/matching/relatives.h"

#include <algorithm>

#include "analysis/matching/gradients.h"
#include "support/text.h"

namespace irnav {
namespace {

Hash frameOf(const Program& program, NodeId node) {
  const Frame* frame = program.traits.innermostFrame(node);
  return frame == nullptr ? 0 : frame->place;
}

// Passes add attributes of their own.
bool keepsAttributes(Atom earlier, Atom later) {
  if (earlier == later) return true;
  const auto kept = split(later.text(), '\n');
  return std::ranges::all_of(split(earlier.text(), '\n'), [&](std::string_view line) {
    return line.empty() || std::ranges::find(kept, line) != kept.end();
  });
}

NodeId counterpart(const Crossing& crossing, NodeId node) {
  const std::vector<Link> links = crossing.matching.links(node, crossing.direction);
  return links.empty() ? kNone : links[0].end(crossing.direction);
}

NodeId startOf(const Dump& dump) {
  if (dump.entry() != kNone && dump.graph(dump.entry()).header != kNone)
    return dump.graph(dump.entry()).header;
  // Aliases may stand above the first statement.
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (dump.role(node) != Role::Declaration) return node;
  }
  return dump.nodeCount() > 0 ? 0 : kNone;
}

}  // namespace

std::vector<NodeId> lookAlikes(const Crossing& crossing, NodeId node) {
  const auto& [here, there, matching, direction] = crossing;
  const NodeTraits& own = here.traits.nodes[node];
  const Direction back = direction == Direction::Forward ? Direction::Backward : Direction::Forward;
  const Role role = here.dump.role(node);
  const bool computes = role == Role::Compute || role == Role::Conversion || role == Role::Collective;
  std::vector<NodeId> alike;
  // Where regions are matched, look-alikes have been paired by their order already.
  if (here.traits.idsAreExact || !here.traits.crafts.empty() || (!computes && frameOf(here, node) == 0))
    return alike;
  for (NodeId other = 0; other < there.dump.nodeCount(); ++other) {
    const NodeTraits& theirs = there.traits.nodes[other];
    if (there.dump.op(other) != here.dump.op(node) || there.dump.role(other) != role ||
        theirs.type != own.type || theirs.backward != own.backward ||
        frameOf(there, other) != frameOf(here, node) ||
        (!here.dump.node(node).isOperation() && theirs.label != own.label) ||
        !std::ranges::equal(there.traits.constants(other), here.traits.constants(node))) {
      continue;
    }
    if (matching.hasLinks(other, back)) continue;
    if (direction == Direction::Forward ? keepsAttributes(own.attributes, theirs.attributes)
                                        : keepsAttributes(theirs.attributes, own.attributes))
      alike.push_back(other);
  }
  std::ranges::stable_partition(alike,
                                [&](NodeId other) { return there.traits.nodes[other].scope == own.scope; });
  return alike;
}

Survivor nearestSurvivor(const Crossing& crossing, NodeId node, const Task& task) {
  using Kind = Survivor::Kind;
  const Dump& dump = crossing.here.dump;
  std::vector<Survivor> queue = {{node, Kind::Neighbour}};
  std::vector<bool> seen(dump.nodeCount());
  seen[node] = true;
  const auto visit = [&](NodeId next, Kind kind) {
    if (next == kNone || seen[next]) return;
    seen[next] = true;
    queue.push_back({next, kind});
  };
  for (const GradientLink& forward : forwardNodesOf(crossing.here, node, task))
    visit(forward.node, forward.sure ? Kind::ForwardNode : Kind::Neighbour);
  if (dump.role(node) == Role::Graph && dump.node(node).graph != kNone) {
    for (const NodeId part : dump.body(dump.node(node).graph)) visit(part, Kind::Content);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
  for (size_t at = 0; at < queue.size(); ++at) {
    const auto [near, kind] = queue[at];
    if (const NodeId found = at > 0 ? counterpart(crossing, near) : kNone; found != kNone)
      return {found, kind};
    for (const Reference& reference : dump.references(near)) {
      if (reference.use == Use::Operand)
        visit(dump.target(reference), at == 0 ? Kind::Operand : Kind::Neighbour);
    }
    for (const ReferenceId use : dump.uses(near)) {
      visit(dump.owner(dump.references()[use]), at == 0 ? Kind::User : Kind::Neighbour);
    }
    if (dump.role(near) == Role::Return && dump.node(near).graph != kNone) {
      visit(dump.graph(dump.node(near).graph).header, Kind::Graph);
    }
  }
  return {startOf(crossing.there.dump), Kind::Graph};
}

}  // namespace irnav
