#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace irnav {

// Sorts items under headings. The headings come in the order in which they first occur.
template <typename Item, typename HeadingOf>
auto groupedBy(const std::vector<Item>& items, const HeadingOf& headingOf) {
  std::vector<std::pair<std::string, std::vector<const Item*>>> groups;
  std::map<std::string, size_t> indices;
  for (const Item& item : items) {
    const auto [at, isNew] = indices.try_emplace(headingOf(item), groups.size());
    if (isNew) groups.emplace_back().first = at->first;
    groups[at->second].second.push_back(&item);
  }
  return groups;
}

}  // namespace irnav
