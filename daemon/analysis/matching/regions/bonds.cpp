#include "analysis/matching/regions/bonds.h"

#include <algorithm>
#include <tuple>

namespace irnav::regions {

Bonds::Bonds(const Side& earlier, const Side& later, const Task& task)
    : sides_{&earlier, &later}, task_(task) {
  for (const size_t at : kBothSides) {
    groups_[at].assign(side(at).size(), kNone);
    partners_[at] = groups_[at];
    for (ItemId item = 0; item < side(at).size(); ++item)
      hasStrays_ = hasStrays_ || side(at)[item].home == kNone;
  }
}

bool Bonds::mayMove(ItemId from, ItemId to) const {
  const uint32_t before = side(kEarlier)[from].home;
  const uint32_t after = side(kLater)[to].home;
  return before == after || before == kNone || after == kNone;
}

bool Bonds::placesConflict(ItemId from, ItemId to) const {
  const Item& before = side(kEarlier)[from];
  const Item& after = side(kLater)[to];
  if (before.place == 0 || after.place == 0 || before.place == after.place) return false;
  // A fused location has several.
  const Traits& earlier = side(kEarlier).program().traits;
  const Traits& later = side(kLater).program().traits;
  for (const Stack& one : earlier.stacksOf(before.node)) {
    for (const Stack& other : later.stacksOf(after.node)) {
      if (earlier.frames[one.frames[0]].place == later.frames[other.frames[0]].place) return false;
    }
  }
  return true;
}

void Bonds::link(ItemId from, ItemId to, Rule rule, bool sure) {
  if (!isFree(kEarlier, from) && !isFree(kLater, to)) return;
  bonds_.push_back({from, to, rule, sure, Link::Kind::Pair, !isFree(kEarlier, from)});
  uint32_t group = std::min(groups_[kEarlier][from], groups_[kLater][to]);
  if (group == kNone) group = from;
  const std::array ends = {from, to};
  for (const size_t at : kBothSides) {
    if (!isFree(at, ends[at])) continue;
    groups_[at][ends[at]] = group;
    partners_[at][ends[at]] = ends[1 - at];
    ++linked_[at];
  }
}

void Bonds::attach(ItemId from, ItemId to, Link::Kind kind, Rule rule) {
  bonds_.push_back({from, to, rule, true, kind});
}

void Bonds::appendLinks(std::vector<Link>& links) const {
  // The pair is the live copy. Of duplicates it is the first, which is the one that passes keep.
  const auto rank = [&](const Bond& bond) {
    const Item& before = from(bond.from);
    const Item& after = to(bond.to);
    return std::tuple(before.isLive != after.isLive, bond.isFurtherCopy, bond.rule == Rule::PartOfRewrite,
                      before.place != after.place, before.own != after.own, before.hasBody ? 0 : bond.from);
  };
  std::vector<Bond> bonds = bonds_;
  std::ranges::stable_sort(bonds, {}, rank);
  std::vector<bool> hasSuccessor(side(kEarlier).size());
  std::vector<bool> hasOrigin(side(kLater).size());
  for (Bond& bond : bonds) {
    if (bond.kind == Link::Kind::Pair) {
      if (hasSuccessor[bond.from]) bond.kind = Link::Kind::Copy;
      if (hasOrigin[bond.to]) bond.kind = Link::Kind::Merge;
      hasSuccessor[bond.from] = true;
      hasOrigin[bond.to] = true;
    }
    links.push_back({from(bond.from).node, to(bond.to).node, bond.kind, bond.rule, bond.sure});
  }
}

}  // namespace irnav::regions
