// Finds what a run left besides its IR, in or beside a path. It reads only names, and a bounded number of
// them.
#pragma once

#include <string>
#include <vector>

#include "queries/common/request.h"
#include "readers/runs/file_kinds.h"

namespace irnav {

struct RunFile {
  std::string path;
  runs::FileKind kind = runs::FileKind::Other;
  FileStamp stamp;
};

struct RunFiles {
  std::string folder;                   // the run's own, which holds its dump folder
  std::vector<RunFile> files;           // in natural order, without stages
  std::vector<std::string> dumps = {};  // These are the folders that hold stages, the shallowest first.

  std::vector<RunFile> newestLogs() const;  // These are a few at most.
  std::vector<RunFile> of(std::initializer_list<runs::FileKind> kinds) const;
};

// From a dump folder, or a file in one, it also looks in the folders beside it that hold no other dump.
RunFiles runFilesNear(const Request& request, const std::string& path);

// Null where the path holds no dumps, or too many files to search.
std::shared_ptr<const Folder> dumpsAt(const Request& request, const std::string& path);

// Changes whenever the file does. It is 0 while that cannot be promised, and nothing may then be kept.
Hash versionOf(const RunFile& file);

// Reads a file, or takes what the last reading of it gave.
template <typename Read, typename Result = std::invoke_result_t<Read>>
std::shared_ptr<const Result> readOnce(const Request& request, Hash version, const Read& read) {
  return version == 0 ? std::make_shared<const Result>(read())
                      : request.workspace.remember<Result>(version, request.task, read);
}

}  // namespace irnav
