#include "analysis/matching/regions/match_regions.h"

#include "analysis/matching/regions/alignment.h"
#include "analysis/matching/regions/copies.h"
#include "analysis/matching/regions/graph_pairs.h"
#include "analysis/matching/regions/parts.h"
#include "analysis/matching/regions/survivors.h"
#include "analysis/matching/same_graph.h"

namespace irnav::regions {
namespace {

void alignAndSpread(Bonds& bonds, Likeness likeness) {
  const size_t first = bonds.all().size();
  alignFree(bonds, likeness);
  spreadFrom(first, bonds, Strictness::Unchanged);
}

// Each step leans on the bonds of the surer steps before it.
void findBonds(Bonds& bonds) {
  linkParameters(bonds);
  linkByStructure(bonds);
  linkDuplicates(bonds);
  alignAndSpread(bonds, Likeness::Unchanged);
  linkDuplicates(bonds);
  alignAndSpread(bonds, Likeness::Operator);
  spreadFrom(0, bonds, Strictness::SameOperator);
  linkDuplicates(bonds);
  linkRepeats(bonds);
  linkFused(bonds);
  alignAndSpread(bonds, Likeness::Job);
  linkCopies(bonds);
  alignAndSpread(bonds, Likeness::Flow);
  linkAbsorbed(bonds);
  attachStandIns(bonds);
  attachParts(bonds);
}

// The label of the block that starts with this operation, or kNone.
NodeId labelAbove(const Dump& dump, NodeId node) {
  if (!isOperation(dump.role(node))) return kNone;
  for (--node; node != kNone && (dump.role(node) == Role::Argument || dump.role(node) == Role::Parameter);)
    --node;
  return node != kNone && dump.role(node) == Role::Declaration && dump.node(node).graph != kNone ? node
                                                                                                 : kNone;
}

// A block is known by its first operation.
void linkLabels(const Dump& from, const Dump& to, size_t first, std::vector<Link>& links) {
  for (size_t at = first, end = links.size(); at < end; ++at) {
    const NodeId before = links[at].kind == Link::Kind::Pair ? labelAbove(from, links[at].from) : kNone;
    const NodeId after = before == kNone ? kNone : labelAbove(to, links[at].to);
    if (after != kNone) links.push_back({before, after, Link::Kind::Pair, Rule::PartOfGraph});
  }
}

NodeRange rangeOf(const Dump& dump, GraphId root) {
  return root == kNone ? NodeRange() : nodesUnder(dump, root);
}

}  // namespace
}  // namespace irnav::regions

namespace irnav {

Matching matchRegions(const Program& from, const Program& to, Kinship kinship, const CommonPart& common,
                      const Task& task) {
  using namespace regions;
  if (samePositions(from, to, kinship)) return Matching(Evidence::Position);
  const CommonPart part = common.isPartial || common.isKnown ? common : guessCommonPart(from, to);
  auto [links, changed] = pairGraphs(from, to, part);
  const Side earlier(from, changed[kEarlier], kinship != Kinship::OtherRun);
  const Side later(to, changed[kLater], kinship != Kinship::OtherRun);
  Bonds bonds(earlier, later, task);
  findBonds(bonds);
  const size_t settled = links.size();
  bonds.appendLinks(links);
  linkLabels(from.dump, to.dump, settled, links);
  Matching matching(links, from.dump, to.dump);
  if (part.isPartial)
    matching.confine(rangeOf(from.dump, part.roots[kEarlier]), rangeOf(to.dump, part.roots[kLater]));
  return matching;
}

}  // namespace irnav
