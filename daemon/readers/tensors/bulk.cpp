#include "readers/tensors/bulk.h"

#include <algorithm>

#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::tensors {

bool isTensorFile(std::string_view name) { return name.ends_with(".npy"); }

bool holdsSteps(const std::string& folder) {
  constexpr size_t kSample = 8;
  const auto isOfDump = [](const std::string& name) {
    return (isTensorFile(name) && (contains(name, "put.") || contains(name, "put_"))) ||
           name == kStatisticsFile;
  };
  if (!parseInteger(fileName(folder))) return false;
  try {
    return std::ranges::any_of(listFolder(folder, kSample), [&](const std::string& step) {
      const std::string path = joinPath(folder, step);
      return parseInteger(step) && isFolder(path) &&
             (std::ranges::any_of(listFolder(path, kSample), isOfDump) ||
              stampOf(joinPath(path, kRenamedFiles)));
    });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace irnav::tensors
