#include "frontends/setup/disk.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throwCannot(std::string_view action, const std::string& path,
                              const std::error_code& cause) {
  throw Error(fmt::format("cannot {} {}: {}", action, path, cause.message()));
}

}  // namespace

std::optional<std::string> readIfPresent(const std::string& path) {
  const auto stamp = stampOf(path);
  if (!stamp && errno == ENOENT) return std::nullopt;
  if (stamp && !stamp->isFile()) throw Error(path + " is not a regular file; nothing was changed");
  std::ifstream file(path, std::ios::binary);
  if (!file) throwFileError(path, errno);
  return std::string(std::istreambuf_iterator<char>(file), {});
}

std::optional<std::string> readLinkIfPresent(const std::string& path) {
  std::error_code error;
  std::string target = fs::read_symlink(path, error);
  if (error) return std::nullopt;
  return target;
}

// It renames a draft, because a running editor has the parser mapped, and a full disk must not cut a file
// short.
void replaceFile(const std::string& path, std::string_view content) try {
  fs::create_directories(fs::path(path).parent_path());
  const fs::path target = fs::weakly_canonical(path);
  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  if (file && fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
  if (file) {
    file << content;
    file.close();
  }
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    unlink(draft.c_str());
    throwCannot("write", path, cause);
  }
  fs::rename(draft, target);
} catch (const fs::filesystem_error& error) {
  throwCannot("write", path, error.code());
}

void replaceLink(const std::string& path, const std::string& target) try {
  fs::create_directories(fs::path(path).parent_path());
  fs::remove(path);
  fs::create_symlink(target, path);
} catch (const fs::filesystem_error& error) {
  throwCannot("write", path, error.code());
}

void copyWithPermissions(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::copy_file(from, to, fs::copy_options::skip_existing, error);
  if (error) throwCannot("write", to, error);
}

void removeFile(const std::string& path) {
  std::error_code error;
  fs::remove(path, error);
  if (error) throwCannot("remove", path, error);
}

}  // namespace irnav
