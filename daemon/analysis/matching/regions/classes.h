// Sorts the free items of both sides into classes by a key, within which they are then compared.
#pragma once

#include <algorithm>
#include <tuple>

#include "analysis/matching/regions/bonds.h"

namespace irnav::regions {

using Members = std::span<const ItemId>;

// Calls `visit(earlier, later)` for each key that both sides have, with the members in text order. A key of 0
// leaves an item out. Items meet first within their own graph, and then across graphs if some have no
// partner.
template <typename Key, typename Visit>
void forEachClass(const Bonds& bonds, const Key& keyOf, const Visit& visit) {
  for (const bool crosses : {false, true}) {
    if (!bonds.hasFree(kEarlier) || !bonds.hasFree(kLater) || (crosses && !bonds.hasStrays())) return;
    bonds.task().checkpoint();
    std::vector<std::tuple<Hash, uint32_t, ItemId>> rows;
    for (const size_t side : kBothSides) {
      for (ItemId item = 0; item < bonds.side(side).size(); ++item) {
        const uint32_t home = bonds.side(side)[item].home;
        if (!bonds.isFree(side, item) || (!crosses && home == kNone)) continue;
        if (const Hash key = keyOf(side, item); key != 0)
          rows.emplace_back(mix(key, crosses ? 0 : home), side, item);
      }
    }
    std::sort(rows.begin(), rows.end());
    std::array<std::vector<ItemId>, 2> members;
    for (size_t at = 0; at < rows.size(); ++at) {
      const auto [key, side, item] = rows[at];
      members[side].push_back(item);
      if (at + 1 < rows.size() && std::get<0>(rows[at + 1]) == key) continue;
      if (!members[kEarlier].empty() && !members[kLater].empty())
        visit(Members(members[kEarlier]), Members(members[kLater]));
      for (auto& list : members) list.clear();
    }
  }
}

}  // namespace irnav::regions
