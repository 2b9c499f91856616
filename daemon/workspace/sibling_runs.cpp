#include "workspace/sibling_runs.h"

#include <algorithm>
#include <cctype>

#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLevelsSwapped = 3;
constexpr size_t kSiblingNamesRead = 5000;

// Shorter names come first, so that rank_2 stands before rank_10.
std::vector<std::string> namesInOrder(const std::string& folder) {
  std::vector<std::string> names;
  try {
    names = listFolder(folder, kSiblingNamesRead);
  } catch (const Error&) {
    return {};  // It is a file, or somebody else's folder.
  }
  std::ranges::sort(names, {},
                    [](const std::string& name) { return std::pair(name.size(), std::string_view(name)); });
  return names;
}

std::string withoutDigits(std::string_view name) {
  std::string rest(name);
  std::erase_if(rest, [](unsigned char each) { return std::isdigit(each) != 0; });
  return rest;
}

// Follows a relative path from a folder. It is empty if that leads nowhere.
std::string followAlike(std::string path, std::string_view relative) {
  for (const std::string_view name : split(relative, '/')) {
    if (stampOf(joinPath(path, name))) {
      path = joinPath(path, name);
      continue;
    }
    const std::vector<std::string> names = namesInOrder(path);
    const auto alike = std::ranges::find(names, withoutDigits(name), withoutDigits);
    if (alike == names.end()) return {};
    path = joinPath(path, *alike);
  }
  return path;
}

}  // namespace

std::vector<std::string> siblingsOf(const std::string& dump, std::string_view root, const Task& task) {
  const FileStamp own = stampOf(dump).value_or(FileStamp());
  std::vector<std::string> siblings;
  std::string_view swapped = root == dump ? parentPath(root) : root;
  for (size_t level = 0; level < kLevelsSwapped && swapped != "/"; ++level) {
    const std::string parent(parentPath(swapped));
    for (const std::string& name : namesInOrder(parent)) {
      task.checkpoint();
      const std::string path = followAlike(joinPath(parent, name), relativePath(dump, swapped));
      const FileStamp other = stampOf(path).value_or(own);
      const bool isOwn = other.device == own.device && other.inode == own.inode;  // A link may lead back.
      if (!isOwn && other.isFile() && other.size <= 2 * own.size && own.size <= 2 * other.size)
        siblings.push_back(path);
    }
    swapped = parentPath(swapped);
  }
  return siblings;
}

}  // namespace irnav
