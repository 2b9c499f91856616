#include "analysis/matching/regions/fit.h"

#include <algorithm>
#include <bit>

namespace irnav::regions {
namespace {

constexpr int kImpossible = -1000;

// The points that a link needs, by likeness.
constexpr std::array kPointsNeeded = {22, 18, 10, 36};

// Two sets earn `most` in the measure that they overlap, and lose `apart` if both have members but share
// none.
int overlapPoints(uint64_t one, uint64_t other, int most, int apart) {
  if (one == 0 || other == 0) return 0;
  if (one == other) return most;
  const uint64_t common = one & other;
  return common == 0 ? -apart : most * std::popcount(common) / std::popcount(one | other);
}

int pointsIf(bool holds, int points) { return holds ? points : 0; }

// What one kind of operation is likely to be lowered to.
int pointsForKinds(Craft::Kind before, Craft::Kind after) {
  using enum Craft::Kind;
  if (before == after) return 14;
  if (before == Steers || after == Steers || before == Supplies) return kImpossible;
  if (after == Supplies) return -4;
  if (before == Moves && after == Works) return 8;
  return after == Arranges ? -6 : 2;
}

}  // namespace

Fit::Fit(const Bonds& bonds, Likeness likeness)
    : bonds_(bonds), likeness_(likeness), surroundings_(surroundingsOf(bonds)) {}

Hash Fit::keyOf(size_t side, ItemId item) const {
  const Item& own = bonds_.side(side)[item];
  if (own.role == Role::Result || (own.role == Role::Parameter && own.home == kNone)) return 0;
  if (likeness_ == Likeness::Unchanged) return own.own;
  if (own.isConstant() && likeness_ != Likeness::Flow)
    return likeness_ == Likeness::Job ? own.craft.literal : 0;
  if (likeness_ == Likeness::Operator) return own.op;
  if (likeness_ == Likeness::Job) return own.craft.family;
  // A call that is no longer one was inlined, and what took its place came from the callee.
  return own.isOperation() && (own.role != Role::Call || side == kLater) ? 1 : 0;
}

int Fit::pointsForFlow(ItemId from, ItemId to) const {
  const Surroundings& before = surroundings_[kEarlier][from];
  const Surroundings& after = surroundings_[kLater][to];
  return overlapPoints(before.inputs.near, after.inputs.near, 30, 10) +
         overlapPoints(before.inputs.far, after.inputs.far, 16, 12) +
         overlapPoints(before.users.near, after.users.near, 30, 10) +
         overlapPoints(before.users.far, after.users.far, 12, 8) +
         overlapPoints(before.held, after.held, 40, 20) +
         overlapPoints(before.inputs.jobs, after.inputs.jobs, 10, 2) +
         overlapPoints(before.users.jobs, after.users.jobs, 8, 2) +
         pointsIf(before.stretch == after.stretch, 8);
}

int Fit::pointsForTraits(ItemId from, ItemId to) const {
  const Item& before = bonds_.from(from);
  const Item& after = bonds_.to(to);
  const bool sameParent = before.parent == kNone || after.parent == kNone
                              ? before.parent == after.parent
                              : bonds_.partnerOf(kEarlier, before.parent) == after.parent;
  // What is applied to each element of one tensor is not applied to those of another.
  const bool appliesElsewhere = before.op != after.op && before.parent != kNone && after.parent != kNone &&
                                bonds_.from(before.parent).appliesBody() &&
                                bonds_.to(after.parent).appliesBody() &&
                                bonds_.from(before.parent).shape != bonds_.to(after.parent).shape;
  const int forSymbols = before.symbol == after.symbol ? 20 : -12;
  return pointsIf(before.symbol != 0 && after.symbol != 0, forSymbols) - pointsIf(appliesElsewhere, 50) +
         pointsIf(before.own == after.own, 10) +
         pointsIf(before.role == Role::Return && after.role == Role::Return, 20) +
         pointsIf(before.hasBody && before.attributes != 0 && before.attributes == after.attributes, 20) +
         pointsIf(before.type == after.type, 4) +
         pointsIf(before.shape != 0 && before.shape == after.shape, 8) + pointsIf(sameParent, 3) +
         pointsIf(before.place != 0 && before.place == after.place, 25) -
         pointsIf(before.isLive != after.isLive, 10) -
         pointsIf(before.craft.counts != after.craft.counts && before.shape == 0, 12) -
         pointsIf(before.craft.counts != after.craft.counts, 4);
}

// Without a name to go by, the two must meet somewhere.
int Fit::pointsForRewrite(ItemId from, ItemId to) const {
  const Item& earlier = bonds_.from(from);
  const Item& later = bonds_.to(to);
  const Surroundings& before = surroundings_[kEarlier][from];
  const Surroundings& after = surroundings_[kLater][to];
  if (later.is(Craft::Kind::Supplies) && !earlier.is(Craft::Kind::Supplies) && !later.isConstant())
    return kImpossible;
  if (earlier.isConstant() && later.isConstant()) return kImpossible;
  // Casts and slices often just dissolve, so one is replaced only by what stands in its very place.
  const auto agree = [](uint64_t one, uint64_t other) { return one == other || (one & other) != 0; };
  const bool sharesPlace = earlier.place != 0 && earlier.place == later.place;
  const bool sharesNeighbours = (later.isConstant() || agree(before.inputs.near, after.inputs.near)) &&
                                agree(before.users.near, after.users.near);
  if (earlier.is(Craft::Kind::Arranges) && !sharesPlace && !sharesNeighbours) {
    return kImpossible;
  }
  const bool meet = (before.inputs.far & after.inputs.far) != 0 ||
                    (before.users.near & after.users.near) != 0 || (before.held & after.held) != 0 ||
                    (earlier.place != 0 && earlier.place == later.place);
  return meet ? pointsForKinds(earlier.craft.kind, later.craft.kind) : kImpossible;
}

// An operation that applies a body is rewritten as a whole, unless that body is spread out.
bool Fit::belongsToBody(ItemId from, ItemId to) const {
  const Item& earlier = bonds_.from(from);
  const Item& later = bonds_.to(to);
  if (earlier.appliesBody()) return surroundings_[kEarlier][from].held != 0 && !later.appliesBody();
  const bool wasInside = earlier.parent != kNone && bonds_.from(earlier.parent).appliesBody();
  const bool isInside = later.parent != kNone && bonds_.to(later.parent).appliesBody();
  if (wasInside) return likeness_ == Likeness::Flow && earlier.shape == 0 && later.shape != 0;
  return isInside && earlier.shape != 0 && later.shape == 0;
}

int Fit::of(ItemId from, ItemId to) const {
  if (!bonds_.mayMove(from, to)) return 0;
  if (likeness_ >= Likeness::Job && belongsToBody(from, to)) return 0;
  int points = likeness_ == Likeness::Flow ? pointsForRewrite(from, to) : 0;
  if (points == kImpossible) return 0;
  if (bonds_.placesConflict(from, to)) points -= bonds_.from(from).isConstant() ? 0 : 50;
  points += pointsForFlow(from, to) + pointsForTraits(from, to);
  return std::max(points - kPointsNeeded[static_cast<size_t>(likeness_)] + 1, 0);
}

}  // namespace irnav::regions
