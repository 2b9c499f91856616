// Paths as strings, and the few questions that irnav asks of the file system.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irnav {

// Absolute and without `.` or `..`. Symbolic links stay, so that answers use the spelling of the question.
std::string absolutePath(std::string_view path);
std::string_view fileName(std::string_view path);
std::string_view parentPath(std::string_view path);
std::string joinPath(std::string_view folder, std::string_view name);
bool isInside(std::string_view path, std::string_view folder);

// What a file is called, whether its path was written on Linux or on Windows.
std::string_view baseName(std::string_view path);

// The part of a path below the folder that Python packages are installed in, else all of it.
std::string_view pathInPackage(std::string_view path);

// Answers spell a name that is not UTF-8 with U+FFFD. This leads back to the file, if only one fits, and
// makes the path absolute.
std::string pathOnDisk(std::string_view given);

// Relative to `folder` when inside it, else unchanged.
std::string_view relativePath(std::string_view path, std::string_view folder);

// Changes whenever the file's content may have.
struct FileStamp {
  enum class Kind : uint8_t { File, Folder, Special };
  Kind kind = Kind::File;
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t modifiedNs = 0;
  int64_t changedNs = 0;

  bool operator==(const FileStamp&) const = default;
  bool isFile() const { return kind == Kind::File; }
  bool isFolder() const { return kind == Kind::Folder; }

  // File times move in ticks, so a second write within the same tick can leave the stamp as it was.
  // Only what was read after the stamp settled can be trusted by the stamp alone.
  bool isSettled() const;
};

// These follow symbolic links. On failure errno says why.
std::optional<FileStamp> stampOf(const std::string& path);
std::optional<FileStamp> stampOf(int descriptor);
bool isFolder(const std::string& path);

// Where a symbolic link finally leads; nothing for any other path.
std::optional<std::string> linkTarget(const std::string& path);

// Throws an Error such as "no such file or folder: PATH".
[[noreturn]] void throwFileError(const std::string& path, int errorNumber);

// Names in no order, at most `limit` of them. Throws if the folder cannot be read.
std::vector<std::string> listFolder(const std::string& folder, size_t limit);

}  // namespace irnav
