#include "queries/common/run_files.h"

#include <cerrno>
#include <deque>
#include <filesystem>

#include "readers/tensors/bulk.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

using runs::FileKind;

constexpr size_t kEntriesBeside = 3000;  // Hover pays for these, and the folder may be a home.
constexpr size_t kEntriesInside = 200000;
constexpr size_t kMostStrangers = 5000;  // A folder that starts with so many other files holds a data set.
constexpr size_t kDeepestRunFile = 6;

bool isPartOfDump(std::string_view folder) {
  return std::ranges::any_of(allReaders(), [&](const Reader* reader) {
    return reader->ownsSubfolder(fileName(folder)) || reader->rankOfFolder(fileName(folder));
  });
}

class RunSearch {
 public:
  RunSearch(const Task& task, size_t entries) : task_(task), entries_(entries) {}

  // Gives the sub-folders.
  std::vector<std::string> list(const std::string& folder, bool takesLogs) {
    namespace fs = std::filesystem;
    task_.checkpoint();
    std::vector<std::string> folders;
    std::error_code error;
    size_t strangers = 0;
    for (fs::directory_iterator entry(folder, error);
         !error && entry != fs::directory_iterator() && entries_ > 0; entry.increment(error), --entries_) {
      const std::string& path = entry->path().native();
      const FileKind kind = runs::kindOfFile(fileName(path));
      if (fileName(path).starts_with('.')) continue;
      if (kind == FileKind::Stage) {
        if (dumps.empty() || dumps.back() != folder) dumps.push_back(folder);
      } else if (std::error_code ignored; entry->is_directory(ignored)) {
        folders.push_back(path);
      } else if (kind != FileKind::Other && (kind != FileKind::Log || takesLogs)) {
        if (const auto stamp = stampOf(path); stamp && stamp->isFile()) files.push_back({path, kind, *stamp});
      } else if (!tensors::isTensorFile(fileName(path)) && ++strangers > kMostStrangers &&
                 (dumps.empty() || dumps.back() != folder)) {
        break;
      }
    }
    std::ranges::sort(folders, naturallyBefore);
    return folders;
  }

  // Logs lie near the top. The deeper ones are the profiler's own.
  void descend(const std::string& top, size_t depth, bool stopsAtDump) {
    for (std::deque<std::pair<std::string, size_t>> pending = {{top, depth}};
         !pending.empty() && entries_ > 0 && (!stopsAtDump || dumps.empty()); pending.pop_front()) {
      const auto [folder, level] = pending.front();
      if (level > 0 && tensors::holdsSteps(folder)) continue;
      for (std::string& child : list(folder, level <= 1)) {
        if (level < kDeepestRunFile) pending.emplace_back(std::move(child), level + 1);
      }
    }
  }

  void searchBeside(const std::string& dump) {
    std::vector<std::string> siblings = list(std::string(parentPath(dump)), true);
    std::ranges::stable_partition(siblings,
                                  [](const auto& path) { return contains(fileName(path), "prof"); });
    for (const std::string& sibling : siblings) {
      if (sibling == dump) continue;
      const size_t before = files.size();
      dumps.clear();
      descend(sibling, 1, true);
      if (!dumps.empty()) files.resize(before);
    }
  }

  std::vector<RunFile> files;
  std::vector<std::string> dumps;

 private:
  const Task& task_;
  size_t entries_;
};

std::string dumpFolderOf(std::string_view folder) {
  while (isPartOfDump(folder)) folder = parentPath(folder);
  return std::string(folder);
}

}  // namespace

std::vector<RunFile> RunFiles::of(std::initializer_list<FileKind> kinds) const {
  std::vector<RunFile> chosen;
  std::ranges::copy_if(files, std::back_inserter(chosen),
                       [&](const RunFile& file) { return std::ranges::count(kinds, file.kind) > 0; });
  return chosen;
}

std::vector<RunFile> RunFiles::newestLogs() const {
  constexpr size_t kMostLogs = 16;
  std::vector<RunFile> logs = of({FileKind::Log});
  std::ranges::stable_sort(logs, std::greater(), [](const RunFile& log) { return log.stamp.modifiedNs; });
  logs.resize(std::min(logs.size(), kMostLogs));
  return logs;
}

RunFiles runFilesNear(const Request& request, const std::string& path) {
  const auto stamp = stampOf(path);
  if (!stamp) throwFileError(path, errno);
  const std::string top(stamp->isFolder() ? path : parentPath(path));
  RunSearch inside(request.task, kEntriesInside);
  if (stamp->isFolder()) {
    inside.descend(top, 0, false);
  } else {
    inside.list(top, true);
  }
  RunFiles found = {top, std::move(inside.files), std::move(inside.dumps)};
  const std::string dump = dumpFolderOf(top);
  if (!found.dumps.empty() && dumpFolderOf(found.dumps[0]) == dump) {
    RunSearch beside(request.task, kEntriesBeside);
    beside.searchBeside(dump);
    found.folder = parentPath(dump);
    std::ranges::move(beside.files, std::back_inserter(found.files));
  }
  std::ranges::sort(found.files, naturallyBefore, &RunFile::path);
  return found;
}

std::shared_ptr<const Folder> dumpsAt(const Request& request, const std::string& path) {
  try {
    return request.workspace.folder(path, request.task);
  } catch (const Error&) {
    request.task.checkpoint();
    return nullptr;
  }
}

Hash versionOf(const RunFile& file) {
  const FileStamp& stamp = file.stamp;
  return stamp.isSettled()
             ? mix(hashOf(file.path), stamp.inode, stamp.size, stamp.modifiedNs, stamp.changedNs)
             : 0;
}

}  // namespace irnav
