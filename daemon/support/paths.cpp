#include "support/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <memory>

#include "support/error.h"
#include "support/folder_entries.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr int64_t kSecondNs = 1'000'000'000;

FileStamp toStamp(const struct stat& status) {
  FileStamp::Kind kind = S_ISDIR(status.st_mode) ? FileStamp::Kind::Folder : FileStamp::Kind::Special;
  if (S_ISREG(status.st_mode)) kind = FileStamp::Kind::File;
  return {kind,
          status.st_dev,
          status.st_ino,
          static_cast<uint64_t>(status.st_size),
          status.st_mtim.tv_sec * kSecondNs + status.st_mtim.tv_nsec,
          status.st_ctim.tv_sec * kSecondNs + status.st_ctim.tv_nsec};
}

// `link/..` is the parent of the link's target, so only the file system can take that step.
std::string parentFolder(const std::string& folder) {
  return std::string(parentPath(linkTarget(folder).value_or(folder)));
}

}  // namespace

std::string absolutePath(std::string_view path) {
  if (contains(path, std::string_view("\0", 1))) throw BadRequest("a path cannot hold a NUL character");
  if (path.starts_with('/') && !path.ends_with('/') && !contains(path, "/.") && !contains(path, "//")) {
    return std::string(path);
  }
  std::error_code error;
  std::string result = path.starts_with('/') ? "/" : std::filesystem::current_path(error).string();
  if (error) throw Error(fmt::format("cannot find {}: the working directory is gone", path));
  for (const std::string_view part : split(path, '/')) {
    if (part == "..") {
      result = parentFolder(result);
    } else if (!part.empty() && part != ".") {
      result = joinPath(result, part);
    }
  }
  return result;
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view parentPath(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string joinPath(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!path.ends_with('/')) path += '/';
  return path += name;
}

bool isInside(std::string_view path, std::string_view folder) {
  return consume(path, folder) && (path.starts_with('/') || (folder == "/" && !path.empty()));
}

std::string_view baseName(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view pathInPackage(std::string_view path) {
  for (const std::string_view packages : {"-packages/", "-packages\\"}) {
    if (const size_t at = path.rfind(packages); at != std::string_view::npos)
      path.remove_prefix(at + packages.size());
  }
  return path;
}

std::string pathOnDisk(std::string_view given) {
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  std::string path = absolutePath(given);
  if (!contains(path, kReplacement)) return path;
  std::string found = "/";
  for (const std::string_view part : split(std::string_view(path).substr(1), '/')) {
    std::vector<std::string> names;
    if (contains(part, kReplacement) && isFolder(found)) names = listFolder(found, limits::kFolderEntries);
    std::erase_if(names, [&](const std::string& name) { return validUtf8(name) != part; });
    found = joinPath(found, names.size() == 1 ? names[0] : part);
  }
  return found;
}

std::string_view relativePath(std::string_view path, std::string_view folder) {
  return isInside(path, folder) ? path.substr(folder == "/" ? 1 : folder.size() + 1) : path;
}

bool FileStamp::isSettled() const {
  const int64_t now = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  const int64_t tick = changedNs % kSecondNs == 0 ? 2 * kSecondNs : kSecondNs / 50;
  // A time far in the future comes from a file server's clock; waiting for it would never end.
  return now - changedNs > tick || changedNs - now > 60 * kSecondNs;
}

std::optional<FileStamp> stampOf(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? std::optional(toStamp(status)) : std::nullopt;
}

std::optional<FileStamp> stampOf(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 ? std::optional(toStamp(status)) : std::nullopt;
}

bool isFolder(const std::string& path) {
  const auto stamp = stampOf(path);
  return stamp && stamp->isFolder();
}

std::optional<std::string> linkTarget(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_symlink(path, error)) return std::nullopt;
  std::string target = std::filesystem::canonical(path, error);
  return error ? std::nullopt : std::optional(std::move(target));
}

void throwFileError(const std::string& path, int errorNumber) {
  if (errorNumber == ENOENT || errorNumber == ENOTDIR) throw Error("no such file or folder: " + path);
  throw Error(
      fmt::format("cannot read {}: {}", path, lowerCase(std::generic_category().message(errorNumber))));
}

void forEachEntry(const std::string& folder, const std::function<bool(std::string_view)>& visit) {
  // Not opendir: TSan would not see the descriptor being made, and take it for one that libuv has closed.
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throwFileError(folder, errno);
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(descriptor), closedir);
  if (!stream) {
    const int cause = errno;
    close(descriptor);
    throwFileError(folder, cause);
  }
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && !visit(name)) return;
  }
}

std::vector<std::string> listFolder(const std::string& folder, size_t limit) {
  std::vector<std::string> names;
  forEachEntry(folder, [&](std::string_view name) {
    if (names.size() < limit) names.emplace_back(name);
    return names.size() < limit;
  });
  return names;
}

}  // namespace irnav
