#include "analysis/matching/regions/parts.h"

#include <algorithm>
#include <unordered_map>

namespace irnav::regions {
namespace {

// The later operations that do what the operations directly in its body did, the last first.
std::vector<ItemId> survivingWork(const Bonds& bonds, ItemId item) {
  std::vector<ItemId> work;
  for (ItemId inner = bonds.from(item).end; inner-- > item + 1;) {
    const Item& own = bonds.from(inner);
    if (own.parent == item && own.is(Craft::Kind::Works) && !bonds.isFree(kEarlier, inner))
      work.push_back(bonds.partnerOf(kEarlier, inner));
  }
  return work;
}

// What the users of an earlier value take in its place.
ItemId valueInPlaceOf(const Bonds& bonds, ItemId item) {
  for (const auto& [user, slot] : bonds.side(kEarlier).users(item)) {
    const ItemId partner = bonds.partnerOf(kEarlier, user);
    if (partner == kNone || bonds.to(partner).op != bonds.from(user).op) continue;
    if (const auto operands = bonds.side(kLater).operands(partner); slot < operands.size())
      return operands[slot];
  }
  return kNone;
}

// Several operations that became one may be known by their first. The last is known by its users.
void linkLastOfRaised(Bonds& bonds) {
  for (ItemId item = 0; item < bonds.side(kEarlier).size(); ++item) {
    const Item& own = bonds.from(item);
    if (!bonds.isFree(kEarlier, item) || !own.is(Craft::Kind::Works) || own.hasBody || own.role == Role::Call)
      continue;
    const ItemId value = valueInPlaceOf(bonds, item);
    const ItemId first = value == kNone ? kNone : bonds.partnerOf(kLater, value);
    if (first == kNone || !bonds.to(value).is(Craft::Kind::Works) ||
        bonds.from(first).op == bonds.to(value).op)
      continue;
    // If that one does the job that it did before, it was only lowered, and this one was folded away.
    const auto family = bonds.from(first).craft.family;
    if (family == 0 || family != bonds.to(value).craft.family)
      bonds.link(item, value, Rule::PartOfRewrite, false);
  }
}

class PartFinder {
 public:
  explicit PartFinder(Bonds& bonds)
      : bonds_(bonds), later_(bonds.side(kLater)), origins_(later_.size(), kNone) {
    for (const Bond& bond : bonds.all()) {
      const Item& before = bonds.from(bond.from);
      const bool isRewritten =
          bond.kind == Link::Kind::StandIn ? before.hasBody : before.op != later_[bond.to].op;
      if (!isRewritten || before.is(Craft::Kind::Supplies)) continue;
      origins_[bond.to] = bond.from;
      if (before.place == 0) continue;
      const auto [known, isNew] = byPlace_.emplace(mix(before.place, later_[bond.to].home), bond.from);
      if (known->second != bond.from) known->second = kNone;
    }
  }

  void run() {
    for (ItemId item = 0; item < later_.size(); ++item) {
      if (later_[item].parent != kNone && later_[later_[item].parent].appliesBody())
        give(item, origins_[later_[item].parent]);
      if (const auto found = byPlace_.find(mix(later_[item].place, later_[item].home));
          found != byPlace_.end())
        give(item, found->second);
    }
    giveToUsers();
    for (ItemId item = 0; item < later_.size(); ++item) {
      if (later_[item].parent != kNone) give(item, origins_[later_[item].parent]);
      for (const ItemId operand : later_.operands(item)) {
        if (operand != kNone) give(item, origins_[operand]);
      }
    }
    giveToUsers();
    // The loops around a part are made for it too.
    for (const ItemId item : later_.innerFirst()) {
      if (later_[item].parent != kNone) give(later_[item].parent, origins_[item]);
    }
  }

 private:
  void giveToUsers() {
    for (ItemId item = later_.size(); item-- > 0;) {
      for (const Side::User& user : later_.users(item)) give(item, origins_[user.item]);
    }
  }

  // Whether the part shares the work itself, and does not only prepare or pass on values.
  bool sharesWork(ItemId origin, ItemId item) const {
    const Item& whole = bonds_.from(origin);
    const Item& part = later_[item];
    const ItemId successor = bonds_.partnerOf(kEarlier, origin);
    if (successor == kNone || whole.craft.kind != part.craft.kind) return false;
    if (whole.is(Craft::Kind::Moves)) return true;
    if (!whole.is(Craft::Kind::Works)) return false;
    const bool wasTakenApart = later_[successor].craft.family != whole.craft.family;
    return part.parent == successor || (wasTakenApart && !part.craft.counts);
  }

  void give(ItemId item, ItemId origin) {
    const Item& part = later_[item];
    if (origin == kNone || origins_[item] != kNone || !bonds_.isFree(kLater, item) || part.isConstant() ||
        part.role == Role::Parameter || bonds_.placesConflict(origin, item)) {
      return;
    }
    origins_[item] = origin;
    if (!part.isOperation()) return;
    if (sharesWork(origin, item)) {
      bonds_.link(origin, item, Rule::PartOfRewrite);
    } else {
      bonds_.attach(origin, item, Link::Kind::Helper, Rule::PartOfRewrite);
    }
  }

  Bonds& bonds_;
  const Side& later_;
  std::vector<ItemId> origins_;
  std::unordered_map<Hash, ItemId> byPlace_;  // kNone where several operations of one place were rewritten
};

}  // namespace

void linkFused(Bonds& bonds) {
  for (ItemId item = 0; item < bonds.side(kEarlier).size(); ++item) {
    if (!bonds.isFree(kEarlier, item) || !bonds.from(item).appliesBody()) continue;
    for (const ItemId work : survivingWork(bonds, item)) {
      const ItemId holder = bonds.to(work).parent;
      if (holder == kNone || bonds.to(holder).op != bonds.from(item).op) continue;
      bonds.link(item, holder, Rule::GraphOfPair);
      break;
    }
  }
}

void linkAbsorbed(Bonds& bonds) {
  linkLastOfRaised(bonds);
  const Side& side = bonds.side(kEarlier);
  std::vector<ItemId> absorbers(side.size(), kNone);
  for (ItemId item = side.size(); item-- > 0;) {
    const Item& own = side[item];
    if (const ItemId successor = bonds.partnerOf(kEarlier, item); successor != kNone) {
      const Item& later = bonds.to(successor);
      if (own.is(Craft::Kind::Works) && later.is(Craft::Kind::Works) && later.op != own.op)
        absorbers[item] = successor;
      continue;
    }
    ItemId absorber = kNone;
    const bool hasOne = std::ranges::all_of(side.users(item), [&](const Side::User& user) {
      if (user.slot == kNone) return true;
      if (absorber == kNone) absorber = absorbers[user.item];
      return absorber != kNone && absorbers[user.item] == absorber;
    });
    if (!hasOne || absorber == kNone || own.craft.counts || !survivingWork(bonds, item).empty()) continue;
    absorbers[item] = absorber;
    if (own.is(Craft::Kind::Works) && own.role != Role::Call) bonds.link(item, absorber, Rule::PartOfRewrite);
  }
}

void attachStandIns(Bonds& bonds) {
  for (ItemId item = 0; item < bonds.side(kEarlier).size(); ++item) {
    if (!bonds.isFree(kEarlier, item)) continue;
    const ItemId parent = bonds.from(item).parent;
    const ItemId whole =
        parent != kNone && bonds.from(parent).appliesBody() ? bonds.partnerOf(kEarlier, parent) : kNone;
    if (whole != kNone && !bonds.to(whole).hasBody && bonds.to(whole).is(Craft::Kind::Works)) {
      if (bonds.from(item).is(Craft::Kind::Works))
        bonds.attach(item, whole, Link::Kind::StandIn, Rule::PartOfRewrite);
    } else if (bonds.from(item).appliesBody()) {
      for (const ItemId work : survivingWork(bonds, item))
        bonds.attach(item, work, Link::Kind::StandIn, Rule::PartOfRewrite);
    } else if (const ItemId value = bonds.from(item).role == Role::Call ? valueInPlaceOf(bonds, item) : kNone;
               value != kNone) {
      bonds.attach(item, value, Link::Kind::StandIn, Rule::InlinedValue);
    }
  }
}

void attachParts(Bonds& bonds) {
  if (bonds.hasFree(kLater)) PartFinder(bonds).run();
}

}  // namespace irnav::regions
