#include <algorithm>
#include <numeric>

#include "analysis/matching/anchors.h"
#include "analysis/matching/expansions.h"
#include "analysis/matching/hand_over.h"
#include "analysis/matching/matching.h"
#include "analysis/matching/originals.h"
#include "analysis/matching/same_graph.h"
#include "analysis/matching/sealing.h"

namespace irnav {
namespace {

// This hash changes when a graph is inlined, specialised or outlined. It is 0 for a stage without calls.
Hash callStructure(const Program& program) {
  Hash sum = 0;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (program.dump.role(node) != Role::Call || program.dump.originalOf(node) != node) continue;
    const NodeId callee = program.dump.callee(node);
    const bool direct = callee != kNone && program.dump.role(callee) == Role::Graph;
    sum += mix(1, direct ? program.traits.nodes[callee].label.hash() : 0);
  }
  return sum == 0 ? 0 : mix(sum, program.dump.graphs().size());
}

// The first stage only names the function to compile. It calls and computes nothing that the next one has,
// so unfolding that one would be in vain.
bool isOnlyEntry(const Program& from, const std::vector<Features>& before,
                 const std::vector<Features>& after) {
  constexpr size_t kMostOperations = 8;
  const auto leadsOn = [&](const Features& own) {
    return own.role == Role::Call ||
           (own.computes() && std::ranges::find(after, own.op, &Features::op) != after.end());
  };
  return from.dump.operationCount() <= kMostOperations && std::ranges::none_of(before, leadsOn);
}

// Two inputs may have swapped their parts. The structure is then the same, but the program is not.
bool inputsKeepTheirParts(const Program& from, const Program& to, const std::vector<Hash>& earlier,
                          const std::vector<Hash>& later) {
  if (from.dump.entry() == kNone || to.dump.entry() == kNone) return true;
  Classes byName;
  for (const NodeId input : from.dump.parameters(from.dump.entry()))
    byName.add(kFrom, input, from.traits.nodes[input].label.hash());
  for (const NodeId input : to.dump.parameters(to.dump.entry()))
    byName.add(kTo, input, to.traits.nodes[input].label.hash());
  bool kept = true;
  byName.forEach([&](Classes::Members before, Classes::Members after) {
    kept = kept && (before.size() > 1 || after.size() > 1 || earlier[before[0]] == later[after[0]]);
  });
  return kept;
}

// If only numbering and order differ, makes nodes comparable only with those of the same structure.
bool confineToStructure(const View& from, const View& to, std::vector<Features>& before,
                        std::vector<Features>& after) {
  if (before.size() != after.size()) return false;
  const std::vector<Hash> earlier = structureOf(from);
  const std::vector<Hash> later = structureOf(to);
  if (std::reduce(earlier.begin(), earlier.end()) != std::reduce(later.begin(), later.end())) return false;
  if (!inputsKeepTheirParts(from.program(), to.program(), earlier, later)) return false;
  for (NodeId node = 0; node < before.size(); ++node) {
    before[node].op = earlier[node];
    after[node].op = later[node];
  }
  return true;
}

// If an inlined call only wrapped another call that is still there, that inner call stands in for it.
ItemId nearestValue(const Pairing& pairing, const View::StandIn& standIn) {
  constexpr size_t kMostWrappers = 8;
  ItemId call = standIn.call;
  for (size_t step = 0; call != kNone && step < kMostWrappers; ++step) {
    call = pairing.view(kFrom).innerCall(call);
    if (!pairing.isFree(kFrom, call)) return call;
  }
  return standIn.value;
}

std::vector<Link> matchUnfolded(const View& from, const View& to, Kinship kinship, Ledger& ledger,
                                const Task& task) {
  Pairing pairing(from, to, ledger, task);
  anchorByLikeness(pairing);
  anchorLeftovers(pairing);
  if (kinship != Kinship::Segment) attachDuplicates(pairing);

  std::vector<Link> standIns;
  for (const View::StandIn& standIn : from.standIns()) {
    const ItemId value = nearestValue(pairing, standIn);
    if (pairing.isFree(kFrom, value)) continue;
    const Pairing::Pair& pair = pairing.firstPairOf(pairing.groupOf(kFrom, value));
    standIns.push_back({.from = standIn.node, .to = to.node(pair.to), .sure = pair.sure});
  }
  return standIns;
}

std::vector<Link> findLinks(const Program& from, const Program& to, std::vector<Features> before,
                            Kinship kinship, const Task& task) {
  std::vector<Features> after = featuresOf(to, kinship);
  const View printedFrom = printedView(from, before);
  const View printedTo = printedView(to, after);
  const bool sameGraph = confineToStructure(printedFrom, printedTo, before, after);
  const IdTrust trust = from.traits.idsAreExact && to.traits.idsAreExact ? IdTrust::Exact : IdTrust::Lasting;
  Ledger ledger(before, after, sameGraph ? IdTrust::Hint : trust);
  const bool seals = sealsCalls(from, to);
  {
    Pairing byIdentity(printedFrom, printedTo, ledger, task);
    if (sameGraph) anchorByOperator(byIdentity);
    if (seals) anchorSealedCalls(byIdentity);
    anchorByIdentity(byIdentity);
    anchorExpansions(byIdentity);
  }

  const bool callsChanged = !seals && callStructure(from) != callStructure(to);
  std::vector<Link> standIns;
  if (callsChanged && !isOnlyEntry(from, before, after)) {
    standIns =
        matchUnfolded(unfoldedView(printedFrom, task), unfoldedView(printedTo, task), kinship, ledger, task);
  }

  Pairing pairing(printedFrom, printedTo, ledger, task);
  anchorByLikeness(pairing);
  anchorGraphsByContents(pairing);
  anchorLeftovers(pairing);
  anchorTwins(pairing);
  attachCopies(pairing, kinship);
  if (!callsChanged && kinship != Kinship::Segment) attachDuplicates(pairing);
  findReplacements(pairing);
  if (seals) attachSealedBodies(from, to, ledger);

  for (const Link& standIn : standIns) {
    if (ledger.isLinked(kFrom, standIn.from)) continue;
    // While its callee lives on, a call may have been missed rather than inlined.
    const NodeId callee = from.dump.callee(standIn.from);
    const bool calleeStays =
        callee != kNone && from.dump.role(callee) == Role::Graph && ledger.isLinked(kFrom, callee);
    ledger.addStandIn(standIn.from, standIn.to, standIn.sure && !calleeStays);
  }
  std::vector<Link> links = std::move(ledger).take();
  if (callsChanged && to.dump.graphs().size() < from.dump.graphs().size()) {
    chooseOriginals(links, before, after);
  }
  return links;
}

}  // namespace

Matching matchStages(const Program& from, const Program& to, Kinship kinship, const Task& task) {
  if (&from.dump == &to.dump) return Matching(Evidence::Identical);
  if (samePositions(from, to, kinship)) return Matching(Evidence::Position);
  return Matching(findLinks(from, to, featuresOf(from, kinship), kinship, task), from.dump, to.dump);
}

Matching matchSegment(const Program& whole, const Program& part, const HandOver& handOver, size_t segment,
                      const Task& task) {
  if (samePositions(whole, part, Kinship::Segment)) return Matching(Evidence::Position);
  std::vector<Features> features = featuresOf(whole, Kinship::Segment);
  handOver.confine(segment, whole.dump, features);
  std::vector<Link> links = findLinks(whole, part, std::move(features), Kinship::Segment, task);
  handOver.addPairs(segment, whole.dump, part.dump, links);
  handOver.addDoubts(segment, whole.dump, part.dump, links);
  return Matching(links, whole.dump, part.dump);
}

}  // namespace irnav
