#include "analysis/matching/regions/surroundings.h"

#include <algorithm>
#include <ranges>

namespace irnav::regions {
namespace {

// Neighbouring groups get different bits. A prime keeps the copies of an unrolled body apart too.
uint64_t bitOf(uint64_t number) { return uint64_t{1} << (number % 61); }

bool isSeenThrough(const Item& item) {
  return !item.isOperation() || item.is(Craft::Kind::Arranges) || item.is(Craft::Kind::Steers);
}

// What a neighbour sees of an item, beyond which lies `beyond`.
Outlook seenAs(const Item& item, uint32_t group, const Outlook& beyond) {
  if (item.isConstant()) return {.jobs = bitOf(item.craft.literal)};
  const bool passes = isSeenThrough(item) || item.hasBody;
  Outlook seen = {passes ? beyond.near : 0, beyond.far, passes ? beyond.jobs : bitOf(item.craft.family)};
  if (item.is(Craft::Kind::Supplies)) seen.jobs = 0;
  if (group == kNone) return seen;
  seen.near = bitOf(group);
  seen.far = bitOf(group) | (item.is(Craft::Kind::Arranges) ? beyond.far : 0);
  return seen;
}

void lookUpstream(const Bonds& bonds, size_t at, std::vector<Surroundings>& all) {
  const Side& side = bonds.side(at);
  std::vector<Outlook> seen(side.size());
  for (const ItemId item : side.innerFirst()) {
    const Item& own = side[item];
    Outlook& inputs = all[item].inputs;
    for (const ItemId operand : side.operands(item)) {
      if (operand != kNone) inputs.add(seen[operand]);
    }
    Outlook handed;
    for (const ItemId value : side.flows(item)) handed.add(seen[value]);
    if (!own.hasBody) inputs.add(handed);
    // An operation with a body gives what that body yields.
    handed.far |= inputs.far;
    seen[item] = seenAs(own, bonds.groupOf(at, item), own.hasBody ? handed : inputs);
    if (own.parent == kNone || !own.isOperation()) continue;
    all[own.parent].inputs.far |= inputs.far;
    all[own.parent].held |= all[item].held;
    const ItemId partner = bonds.partnerOf(at, item);
    const bool stays = partner != kNone && bonds.side(1 - at)[partner].home == own.home;
    if (stays && (own.is(Craft::Kind::Works) || own.is(Craft::Kind::Moves)))
      all[own.parent].held |= bitOf(bonds.groupOf(at, item));
  }
}

void lookDownstream(const Bonds& bonds, size_t at, std::vector<Surroundings>& all) {
  const Side& side = bonds.side(at);
  std::vector<Outlook> seen(side.size());
  for (const ItemId item : std::views::reverse(side.innerFirst())) {
    Outlook& users = all[item].users;
    for (const auto& [user, slot] : side.users(item)) {
      if (!side[user].hasBody) {
        users.add(seen[user]);
      } else if (slot == kNone) {
        users.add(bonds.isFree(at, user) ? all[user].users : seen[user]);
      } else {
        // What it does with an operand shows in the users of its arguments.
        users.add({bonds.isFree(at, user) ? 0 : seen[user].near, seen[user].far, 0});
      }
    }
    seen[item] = seenAs(side[item], bonds.groupOf(at, item), users);
  }
}

// The longest series of pairs that have the same order on both sides.
std::vector<std::array<ItemId, 2>> pairsInOrder(const Bonds& bonds) {
  std::vector<std::array<ItemId, 2>> pairs;
  for (ItemId item = 0; item < bonds.side(kEarlier).size(); ++item) {
    const Item& own = bonds.from(item);
    if (!bonds.isFree(kEarlier, item) && own.isOperation() && !own.is(Craft::Kind::Supplies))
      pairs.push_back({item, bonds.partnerOf(kEarlier, item)});
  }
  std::vector<uint32_t> ends;  // of the best rising run of each length
  std::vector<uint32_t> previous(pairs.size(), kNone);
  for (uint32_t at = 0; at < pairs.size(); ++at) {
    const auto place = std::ranges::partition_point(
        ends, [&](uint32_t end) { return pairs[end][kLater] < pairs[at][kLater]; });
    if (place != ends.begin()) previous[at] = *std::prev(place);
    if (place == ends.end()) {
      ends.push_back(at);
    } else if (pairs[*place][kLater] != pairs[at][kLater]) {
      *place = at;
    }
  }
  std::vector<std::array<ItemId, 2>> series;
  for (uint32_t at = ends.empty() ? kNone : ends.back(); at != kNone; at = previous[at])
    series.push_back(pairs[at]);
  std::ranges::reverse(series);
  return series;
}

}  // namespace

std::array<std::vector<Surroundings>, 2> surroundingsOf(const Bonds& bonds) {
  std::array<std::vector<Surroundings>, 2> all;
  const std::vector<std::array<ItemId, 2>> series = pairsInOrder(bonds);
  for (const size_t side : kBothSides) {
    all[side].resize(bonds.side(side).size());
    lookUpstream(bonds, side, all[side]);
    lookDownstream(bonds, side, all[side]);
    uint32_t stretch = 0;
    for (ItemId item = 0; item < all[side].size(); ++item) {
      all[side][item].stretch = stretch;
      if (stretch < series.size() && series[stretch][side] == item) ++stretch;
    }
  }
  return all;
}

}  // namespace irnav::regions
