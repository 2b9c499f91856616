#include "analysis/matching/regions/copies.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "analysis/matching/regions/survivors.h"

namespace irnav::regions {
namespace {

// Finds the linked operation that a later one is a copy of, by the operands that they share.
class CopyFinder {
 public:
  explicit CopyFinder(Bonds& bonds) : bonds_(bonds) {
    for (ItemId item = 0; item < bonds.side(kEarlier).size(); ++item) {
      const Item& own = bonds.from(item);
      if (!own.isOperation() || bonds.isFree(kEarlier, item) ||
          bonds.to(bonds.partnerOf(kEarlier, item)).op != own.op)
        continue;
      for (const Hash key : operandKeys(kEarlier, item)) originals_[key].push_back(item);
      originals_[kindOf(own)].push_back(item);
    }
  }

  ItemId originalOf(ItemId copy) const {
    constexpr size_t kMostOriginals = 8;
    const Item& own = bonds_.to(copy);
    std::map<ItemId, size_t> shared;
    for (const Hash key : operandKeys(kLater, copy)) {
      const auto found = originals_.find(key);
      if (found == originals_.end() || found->second.size() > kMostOriginals) continue;
      for (const ItemId original : found->second) shared[original] += 2;
    }
    if (const auto found = originals_.find(kindOf(own));
        found != originals_.end() && found->second.size() == 1)
      shared.try_emplace(found->second[0], 0);
    std::pair<size_t, ItemId> best = {0, kNone};
    for (const auto& [original, count] : shared) {
      const size_t fit = 1 + count + (bonds_.from(original).own == own.own ? 1 : 0);
      if (!mayBeCopy(original, copy, count / 2) || fit < best.first) continue;
      best = {fit, fit == best.first ? kNone : original};
    }
    return best.second;
  }

 private:
  static Hash kindOf(const Item& item) { return mix(item.op, item.type); }

  std::vector<Hash> operandKeys(size_t side, ItemId item) const {
    std::vector<Hash> keys;
    for (uint32_t slot = 0; const ItemId operand : bonds_.side(side).operands(item)) {
      if (bonds_.groupOf(side, operand) != kNone && !bonds_.side(side)[operand].isConstant())
        keys.push_back(mix(kindOf(bonds_.side(side)[item]), slot, bonds_.groupOf(side, operand)));
      ++slot;
    }
    return keys;
  }

  bool mayBeCopy(ItemId original, ItemId copy, size_t sharedOperands) const {
    const Item& before = bonds_.from(original);
    const Item& after = bonds_.to(copy);
    const bool wasInlined = before.home != after.home && (before.isCallee || before.home == kNone);
    if ((!wasInlined && !bonds_.mayMove(original, copy)) || bonds_.placesConflict(original, copy))
      return false;
    const bool isUnchanged = before.own == after.own;
    if (isUnchanged && (wasInlined || (before.place != 0 && before.place == after.place))) return true;
    // Any lowering adds casts and index arithmetic, so those need more than one operand in common.
    if (before.craft.counts || (!before.is(Craft::Kind::Works) && !before.is(Craft::Kind::Moves))) {
      const Side& side = bonds_.side(kEarlier);
      const size_t computed = std::ranges::count_if(side.operands(original), [&](ItemId operand) {
        return operand != kNone && side[operand].isOperation() && !side[operand].isConstant() &&
               !side[operand].craft.counts;
      });
      return isUnchanged &&
             sharedOperands >=
                 std::max<size_t>(computed, before.craft.counts ? side.operands(original).size() : 1);
    }
    return sharedOperands > 0 || (isUnchanged && before.is(Craft::Kind::Works) && before.shape != 0);
  }

  Bonds& bonds_;
  std::unordered_map<Hash, std::vector<ItemId>> originals_;
};

}  // namespace

void linkDuplicates(Bonds& bonds) {
  if (!bonds.hasFree(kEarlier)) return;
  const auto keyOf = [&](size_t at, ItemId item) {
    const Side& side = bonds.side(at);
    Hash key = mix(side[item].own, side[item].home);
    for (const ItemId operand : side.operands(item)) {
      const bool isConstant = operand != kNone && side[operand].isConstant();
      if (!isConstant && bonds.groupOf(at, operand) == kNone) return Hash{0};
      key = mix(key, isConstant ? side[operand].own : bonds.groupOf(at, operand));
    }
    const bool isValue = side[item].isOperation() && side[item].hasResult && !side[item].hasBody;
    // Storage is not shared for being alike.
    return isValue && (side[item].isConstant() || !side[item].is(Craft::Kind::Supplies)) ? key : 0;
  };
  std::unordered_map<Hash, std::vector<ItemId>> values;
  std::unordered_set<Hash> unclaimed;  // These values may yet prove to be the earlier operation itself.
  for (ItemId item = 0; item < bonds.side(kLater).size(); ++item) {
    const Hash key = keyOf(kLater, item);
    if (bonds.isFree(kLater, item)) {
      unclaimed.insert(key);
    } else if (key != 0) {
      values[key].push_back(item);
    }
  }
  for (ItemId item = 0; item < bonds.side(kEarlier).size(); ++item) {
    const auto found = bonds.isFree(kEarlier, item) ? values.find(keyOf(kEarlier, item)) : values.end();
    if (found == values.end() || !bonds.from(item).isLive || unclaimed.contains(found->first)) continue;
    // The one that stays is the nearest above it.
    const auto isAbove = [&](ItemId value) { return bonds.partnerOf(kLater, value) < item; };
    const auto below = std::ranges::partition_point(found->second, isAbove);
    bonds.link(item, below == found->second.begin() ? *below : *std::prev(below), Rule::Duplicate);
  }
}

void linkRepeats(Bonds& bonds) {
  if (!bonds.hasFree(kEarlier)) return;
  const Side& side = bonds.side(kEarlier);
  std::vector<Hash> values(side.size());
  std::unordered_map<Hash, ItemId> linked;
  for (ItemId item = 0; item < side.size(); ++item) {
    const Item& own = side[item];
    const bool isPure = own.isConstant() || own.is(Craft::Kind::Works) || own.is(Craft::Kind::Arranges);
    values[item] = isPure && own.hasResult && !own.hasBody ? mix(own.own, own.home) : mix(1, item);
    for (const ItemId operand : side.operands(item))
      values[item] = mix(values[item], operand < item ? values[operand] : 0);
    if (!bonds.isFree(kEarlier, item)) linked.emplace(values[item], item);
  }
  for (ItemId item = 0; item < side.size(); ++item) {
    const auto twin =
        bonds.isFree(kEarlier, item) && side[item].isLive ? linked.find(values[item]) : linked.end();
    if (twin == linked.end()) continue;
    const ItemId successor = bonds.partnerOf(kEarlier, twin->second);
    if (bonds.to(successor).op == side[item].op) bonds.link(item, successor, Rule::Duplicate);
  }
}

void linkCopies(Bonds& bonds) {
  if (!bonds.hasFree(kLater)) return;
  const CopyFinder finder(bonds);
  for (ItemId item = 0; item < bonds.side(kLater).size(); ++item) {
    const Item& own = bonds.to(item);
    if (!bonds.isFree(kLater, item) || !own.isOperation() || own.is(Craft::Kind::Supplies)) continue;
    const ItemId original = finder.originalOf(item);
    if (original == kNone) continue;
    bonds.link(original, item, Rule::CopyOfRegion);
    linkAttendants(bonds, original, item);
  }
}

}  // namespace irnav::regions
