#include <algorithm>

#include "analysis/matching/anchors.h"
#include "analysis/matching/matching.h"

namespace irnav {
namespace {

bool sameReferences(const Dump& from, const Dump& to) {
  return std::ranges::equal(from.references(), to.references(), [&](const Reference& a, const Reference& b) {
    return a.use == b.use && a.slot == b.slot && std::ranges::equal(from.targets(a), to.targets(b));
  });
}

// Most passes that touch a stage at all change only names, types or attributes.
bool samePositions(const Program& from, const Program& to, Kinship kinship) {
  if (from.dump.nodeCount() != to.dump.nodeCount() || !sameReferences(from.dump, to.dump)) return false;
  for (NodeId node = 0; node < from.dump.nodeCount(); ++node) {
    const NodeTraits& before = from.traits.nodes[node];
    const NodeTraits& after = to.traits.nodes[node];
    if (from.dump.op(node) != to.dump.op(node) || from.dump.role(node) != to.dump.role(node) ||
        from.dump.node(node).firstReference != to.dump.node(node).firstReference ||
        !std::ranges::equal(from.traits.constants(node), to.traits.constants(node))) {
      return false;
    }
    // Twins may have changed places.
    const bool isName = from.dump.role(node) == Role::Parameter || from.dump.role(node) == Role::Graph;
    if (isName && disagree(before.label.hash(), after.label.hash())) return false;
    if (from.traits.constants(node).empty() && before.attributes != after.attributes) return false;
    if (kinship != Kinship::OtherRun && disagree(before.id.hash(), after.id.hash())) return false;
  }
  return true;
}

// Changes when a graph is inlined, specialised or outlined. 0 without calls.
Hash callStructure(const Program& program) {
  Hash sum = 0;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (program.dump.role(node) != Role::Call) continue;
    const NodeId callee = program.dump.callee(node);
    const bool direct = callee != kNone && program.dump.role(callee) == Role::Graph;
    sum += mix(1, direct ? program.traits.nodes[callee].label.hash() : 0);
  }
  return sum == 0 ? 0 : mix(sum, program.dump.graphs().size());
}

// Makes nodes comparable only within graphs of one name.
void confineToGraphs(const Dump& dump, std::vector<Features>& features) {
  for (NodeId node = 0; node < features.size(); ++node) {
    const GraphId graph = dump.node(node).graph;
    const NodeId header = graph == kNone ? kNone : dump.graph(graph).header;
    if (header != kNone) features[node].op = mix(features[node].op, dump.name(header).hash());
  }
}

std::vector<Link> matchUnfolded(const View& from, const View& to, Ledger& ledger, const Task& task) {
  Pairing pairing(from, to, ledger, task);
  anchorByLikeness(pairing);
  anchorLeftovers(pairing);
  attachDuplicates(pairing);

  std::vector<Link> standIns;
  for (const auto& [node, value] : from.standIns()) {
    if (pairing.isFree(kFrom, value)) continue;
    const Pairing::Pair& pair = pairing.founders(pairing.groupOf(kFrom, value));
    standIns.push_back({.from = node, .to = to.node(pair.to), .sure = pair.sure});
  }
  return standIns;
}

}  // namespace

Matching matchStages(const Program& from, const Program& to, Kinship kinship, const Task& task) {
  if (&from.dump == &to.dump) return Matching(Evidence::Identical);
  if (samePositions(from, to, kinship)) return Matching(Evidence::Position);

  std::vector<Features> before = featuresOf(from, kinship);
  std::vector<Features> after = featuresOf(to, kinship);
  if (kinship == Kinship::Excerpt) {
    confineToGraphs(from.dump, before);
    confineToGraphs(to.dump, after);
  }
  Ledger ledger(before, after, from.traits.idsAreExact && to.traits.idsAreExact);
  const View printedFrom = printedView(from, before);
  const View printedTo = printedView(to, after);
  {
    Pairing byIdentity(printedFrom, printedTo, ledger, task);
    anchorByIdentity(byIdentity);
  }

  const bool callsChanged = kinship != Kinship::Excerpt && callStructure(from) != callStructure(to);
  std::vector<Link> standIns;
  if (callsChanged) {
    standIns = matchUnfolded(unfoldedView(from, before, task), unfoldedView(to, after, task), ledger, task);
  }

  Pairing pairing(printedFrom, printedTo, ledger, task);
  anchorByLikeness(pairing);
  anchorGraphsByContents(pairing);
  anchorLeftovers(pairing);
  anchorTwins(pairing);
  attachBySharedId(pairing);
  if (!callsChanged) attachDuplicates(pairing);
  findReplacements(pairing);

  for (const Link& standIn : standIns) {
    if (ledger.isLinked(kFrom, standIn.from)) continue;
    // While its callee lives on, a call may have been missed rather than inlined.
    const NodeId callee = from.dump.callee(standIn.from);
    const bool calleeStays =
        callee != kNone && from.dump.role(callee) == Role::Graph && ledger.isLinked(kFrom, callee);
    ledger.addStandIn(standIn.from, standIn.to, standIn.sure && !calleeStays);
  }
  return Matching(std::move(ledger).take());
}

}  // namespace irnav
