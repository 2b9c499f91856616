#include "text/rank_folding.h"

#include <algorithm>

#include "support/text.h"
#include "text/spelling.h"

namespace irnav {

std::string_view jobOf(std::string_view rankFolder) {
  return rankFolder.substr(0, rankFolder.rfind('/') + 1);
}

std::string spellRankFolders(const std::vector<std::string>& folders) {
  constexpr size_t kLongestList = 100;
  std::vector<int64_t> numbers;
  for (const std::string& folder : folders) {
    const auto number = rankOfFolder(folder);
    if (!number || jobOf(folder) != jobOf(folders[0])) return shortened(join(folders, ", "), kLongestList);
    numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  const std::string job(folders.empty() ? "" : jobOf(folders[0]));
  return spellRanks(numbers).text() + (job.empty() ? "" : " in " + job);
}

}  // namespace irnav
