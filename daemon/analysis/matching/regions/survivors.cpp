#include "analysis/matching/regions/survivors.h"

#include "analysis/matching/regions/classes.h"

namespace irnav::regions {
namespace {

using Hashes = std::vector<Hash>;

// How each item is computed, back to the linked items. Passes copy and share constants freely, so only their
// value counts.
Hashes derivationsOf(const Bonds& bonds, size_t at) {
  const Side& side = bonds.side(at);
  Hashes hashes(side.size());
  const auto known = [&](ItemId input, ItemId user) -> Hash {
    if (input == kNone) return 0;
    if (side[input].isConstant()) return side[input].own;
    if (!bonds.isFree(at, input)) return mix(2, bonds.groupOf(at, input));
    return input < user ? hashes[input] : side[input].own;
  };
  Hash ordinal = 0;
  for (ItemId item = 0; item < side.size(); ++item) {
    const Item& own = side[item];
    hashes[item] = own.own;
    ordinal = own.isOperation() ? 0 : ordinal + 1;
    if (own.role == Role::Argument) hashes[item] = mix(own.own, ordinal, known(own.parent, item));
    for (const ItemId operand : side.operands(item)) hashes[item] = mix(hashes[item], known(operand, item));
    if (!own.hasBody) continue;
    constexpr ItemId kInnerCompared = 16;
    for (ItemId inner = item + 1; inner < std::min(own.end, item + kInnerCompared); ++inner)
      hashes[item] = mix(hashes[item], side[inner].own);
  }
  return hashes;
}

// How each item is used, on to the linked items. It is 0 for an item without users.
Hashes usagesOf(const Bonds& bonds, size_t at) {
  const Side& side = bonds.side(at);
  Hashes hashes(side.size());
  for (ItemId item = side.size(); item-- > 0;) {
    for (const auto& [user, slot] : side.users(item)) {
      const Hash further = mix(side[user].own, user > item ? hashes[user] : 0);
      hashes[item] += mix(slot, bonds.isFree(at, user) ? further : bonds.groupOf(at, user));
    }
  }
  return hashes;
}

// Members of one class are paired in order if there are as many on both sides.
template <typename Key>
void linkEqualClasses(Bonds& bonds, const Key& keyOf, Rule rule) {
  const size_t first = bonds.all().size();
  forEachClass(bonds, keyOf, [&](Members from, Members to) {
    for (size_t at = 0; from.size() == to.size() && at < from.size(); ++at) {
      if (bonds.mayMove(from[at], to[at]) && !bonds.placesConflict(from[at], to[at]))
        bonds.link(from[at], to[at], rule);
    }
  });
  spreadFrom(first, bonds, Strictness::Unchanged);
}

std::vector<ItemId> attendantsOf(const Side& side, ItemId item, Role role) {
  std::vector<ItemId> attendants;
  for (ItemId inner = item + 1; inner < side[item].end && !side[inner].isOperation(); ++inner) {
    if (side[inner].role == role) attendants.push_back(inner);
  }
  return attendants;
}

void linkInputs(Bonds& bonds, Members from, Members to, Strictness strictness) {
  for (size_t at = 0; from.size() == to.size() && at < from.size(); ++at) {
    if (from[at] == kNone || to[at] == kNone || !bonds.mayMove(from[at], to[at])) continue;
    const Item& before = bonds.from(from[at]);
    const Item& after = bonds.to(to[at]);
    if (!bonds.isFree(kEarlier, from[at]) || !bonds.isFree(kLater, to[at])) {
      if (before.is(Craft::Kind::Supplies) && before.own == after.own)
        bonds.link(from[at], to[at], Rule::Duplicate);
    } else if (strictness == Strictness::Unchanged ? before.own == after.own : before.op == after.op) {
      // An argument has no operands that could show that it is another one.
      const bool isAnotherArgument = !before.isOperation() && before.parent != kNone &&
                                     after.parent != kNone &&
                                     bonds.from(before.parent).op != bonds.to(after.parent).op;
      if (!isAnotherArgument && !bonds.placesConflict(from[at], to[at]))
        bonds.link(from[at], to[at], Rule::OperandOfPair);
    }
  }
}

}  // namespace

void linkAttendants(Bonds& bonds, ItemId from, ItemId to) {
  if (bonds.from(from).end == from + 1) return;
  for (const Role role : {Role::Result, Role::Argument}) {
    const std::vector<ItemId> before = attendantsOf(bonds.side(kEarlier), from, role);
    const std::vector<ItemId> after = attendantsOf(bonds.side(kLater), to, role);
    if (before.size() != after.size() || (role == Role::Argument && bonds.from(from).op != bonds.to(to).op))
      continue;
    for (size_t at = 0; at < before.size(); ++at) {
      if (bonds.isFree(kLater, after[at])) bonds.link(before[at], after[at], Rule::PartOfGraph);
    }
  }
}

void linkParameters(Bonds& bonds) {
  const auto keyOf = [&](size_t side, ItemId item) -> Hash {
    const Item& own = bonds.side(side)[item];
    return own.role == Role::Parameter && own.home != kNone ? 1 : 0;
  };
  forEachClass(bonds, keyOf, [&](Members from, Members to) {
    for (size_t at = 0; from.size() == to.size() && at < from.size(); ++at) {
      if (bonds.mayMove(from[at], to[at])) bonds.link(from[at], to[at], Rule::PartOfGraph);
    }
  });
}

void linkByStructure(Bonds& bonds) {
  std::array<Hashes, 2> derivations;
  std::array<Hashes, 2> usages;
  const auto refresh = [&] {
    if (!bonds.hasFree(kEarlier) || !bonds.hasFree(kLater)) return;
    for (const size_t side : kBothSides) {
      derivations[side] = derivationsOf(bonds, side);
      usages[side] = usagesOf(bonds, side);
    }
  };
  const auto traitsOf = [&](size_t side, ItemId item) {
    const Item& own = bonds.side(side)[item];
    return mix(own.own, own.place, own.isLive ? 1 : 0);
  };
  // A parameter that moved to another graph has nothing to be known by.
  const auto isKnowable = [&](size_t side, ItemId item) {
    return bonds.side(side)[item].role != Role::Parameter || bonds.side(side)[item].home != kNone;
  };
  const auto linkBy = [&](bool derivation, bool usage, Rule rule) {
    const auto keyOf = [&](size_t side, ItemId item) -> Hash {
      const Item& own = bonds.side(side)[item];
      if (!isKnowable(side, item) || (!derivation && usages[side][item] == 0)) return 0;
      // Nothing but their users tells apart what has no operands, unless it has a value of its own.
      if (!usage && bonds.side(side).operands(item).empty() &&
          (!own.isConstant() || own.craft.literal == own.craft.family))
        return 0;
      return mix(traitsOf(side, item), derivation ? derivations[side][item] : 0,
                 usage ? usages[side][item] : 0);
    };
    linkEqualClasses(bonds, keyOf, rule);
  };
  refresh();
  linkBy(true, true, Rule::SameStructure);
  linkBy(true, false, Rule::UserOfPairs);
  refresh();
  linkBy(true, true, Rule::SameStructure);
  linkBy(true, false, Rule::UserOfPairs);
  linkBy(false, true, Rule::SameSurroundings);
}

void spreadFrom(size_t first, Bonds& bonds, Strictness strictness) {
  const Side& earlier = bonds.side(kEarlier);
  const Side& later = bonds.side(kLater);
  for (size_t at = first; at < bonds.all().size(); ++at) {
    const Bond bond = bonds.all()[at];
    if (bond.kind != Link::Kind::Pair || bonds.from(bond.from).role == Role::Argument) continue;
    linkAttendants(bonds, bond.from, bond.to);
    if (bonds.from(bond.from).op != bonds.to(bond.to).op) continue;
    linkInputs(bonds, earlier.operands(bond.from), later.operands(bond.to), strictness);
    linkInputs(bonds, earlier.flows(bond.from), later.flows(bond.to), strictness);
  }
}

}  // namespace irnav::regions
