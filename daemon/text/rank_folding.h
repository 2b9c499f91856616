// Shows the ranks of a job once if the answer is the same for them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "queries/common/ranks.h"
#include "support/hash.h"
#include "text/page.h"

namespace irnav {

// "ranks 0-3, 8" for their folders, after the folder of their job if they have one.
std::string spellRankFolders(const std::vector<std::string>& folders);

// The folder that holds a rank's folder, with its slash.
std::string_view jobOf(std::string_view rankFolder);

template <typename Row>
struct AlikeRanks {
  std::vector<std::string> ranks;
  std::span<const Row> rows;  // of the first
};

// `rows` are listed rank by rank. Ranks are put together if `hashOfRow` gives the same for their rows.
template <typename Row, typename RankOf, typename HashOf>
std::vector<AlikeRanks<Row>> foldRanks(std::span<const Row> rows, const Page& page, const RankOf& rankOf,
                                       const HashOf& hashOfRow) {
  std::vector<AlikeRanks<Row>> folded;
  std::map<Hash, size_t> indices;
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    const std::string& rank = rankOf(rows[first]);
    Hash hash = page.unfolds || !rankOfFolder(rank) ? first : hashOf(jobOf(rank));
    for (; end < rows.size() && rankOf(rows[end]) == rank; ++end) hash = mix(hash, hashOfRow(rows[end]));
    const auto [at, isNew] = indices.try_emplace(hash, folded.size());
    if (isNew) folded.push_back({{}, rows.subspan(first, end - first)});
    folded[at->second].ranks.push_back(rank);
  }
  return folded;
}

}  // namespace irnav
