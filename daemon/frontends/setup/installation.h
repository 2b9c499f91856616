// Puts an editor's files into one of the user's folders, and takes them out again.
//
// A receipt in that folder records what was written and what it replaced. So an upgrade can tell irnav's old
// files from the user's work, and undoing removes only what the user has not changed since.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace irnav {

struct InstalledFile {
  std::string name;     // It is relative to the installation's folder.
  std::string content;  // For a link, this is its target.
  bool isLink = false;
};

struct Installation {
  std::string folder;
  std::string receipt;  // This is the receipt's name in the folder.
  std::vector<InstalledFile> files = {};

  // One file may be the user's own, with a part of irnav's in it. The function gives its text without that
  // part.
  std::string sharedFile = {};
  std::function<std::string(std::string_view)> withoutOurPart = {};
};

struct FileChange {
  std::string_view verb;  // created, updated, unchanged, removed, restored or kept
  std::string name;
  std::string remark = {};
};

// Writes only what differs. A file that may be the user's work is first copied to NAME.~1~.
std::vector<FileChange> install(const Installation& installation, bool dryRun);

// Goes by the receipt, and not by `files`. The list is empty if there is no receipt.
std::vector<FileChange> uninstall(const Installation& installation, bool dryRun);

}  // namespace irnav
