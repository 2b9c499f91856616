// The files under a folder, found without reading any, and without ever crawling a disk.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "readers/reader.h"
#include "support/hash.h"
#include "support/paths.h"

namespace irnav {

struct FolderListing {
  struct File {
    std::string path;
    FileStamp stamp;
  };
  std::vector<File> files;                           // regular and not empty, sorted by path
  std::map<std::string, std::string_view> unusable;  // the others, and what each is
  std::vector<std::string> folders;
  std::vector<std::string> warnings;
  Hash fingerprint = 0;
  bool settled = true;  // whether an equal fingerprint proves that nothing changed
};

// With `owner`, enters only the sub-folders that its compiler makes. Hidden names and dumped tensors are
// passed over, and a folder that links lead to twice is listed once. Throws above limits::kFolderEntries.
FolderListing listDumpFolder(const FolderExtent& extent, const Reader* owner);

}  // namespace irnav
