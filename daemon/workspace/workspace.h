// Everything that the process knows about dumps on disk. Safe to use from many threads.
// Each call checks the files that its answer rests on, so it reflects every write that finished before it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/folder.h"
#include "support/hash.h"
#include "support/limits.h"
#include "support/task.h"
#include "workspace/open_stage.h"
#include "workspace/turns.h"

namespace irnav {

class Workspace {
 public:
  explicit Workspace(size_t memoryLimit = limits::kDefaultMemoryBytes);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  // The stage at that line of the file. Reads that one file only. Throws an Error that says what the file is
  // when it is no dump. Paths are absolute.
  OpenStage open(const std::string& path, uint32_t line, const Task& task);
  OpenStage open(const Stage& stage, const Task& task) { return open(stage.path, stage.line, task); }

  // For the first question about a large stage: only what Reader::surroundings gives. Null if the stage has
  // been asked about before, since it is then worth indexing.
  std::optional<OpenStage> openSurroundings(const std::string& path, uint32_t line, const Task& task);

  bool isDump(const std::string& path, const Task& task);

  // The first line of each stage in one file.
  std::vector<uint32_t> stageLines(const std::string& path, const Task& task);

  // The stages under a folder, or those that belong with a file. Reads only the heads of new files.
  // Throws an Error when there are none.
  std::shared_ptr<const Folder> folder(const std::string& path, const Task& task);

  // Indexes these stages on all cores, equal ones once. `visit`, if given, gets each stage that could be
  // read, from any thread and in any order. Returns one message for each that could not.
  using Visit = std::function<void(StageId, const OpenStage&)>;
  std::vector<std::string> openAll(const Folder& folder, const std::vector<StageId>& stages, const Task& task,
                                   const Visit& visit = {});

  // Changes when any file that folder(path) would look at does, without reading one. Never throws.
  // `folders` receives the folders to watch.
  Hash fingerprint(const std::string& path, std::vector<std::string>* folders = nullptr);

  // Keeps the result of `compute` under `key` until memory runs short. Build the key from ContentIds and a
  // tag. T needs memoryBytes(), and must own its data: the Dump and Traits that it came from may be dropped
  // first.
  template <typename T, typename Compute>
  std::shared_ptr<const T> remember(Hash key, const Task& task, const Compute& compute) {
    if (auto known = recall(key)) return std::static_pointer_cast<const T>(known);
    const Turns::Turn turn(turns(), key, task);
    if (auto known = recall(key)) return std::static_pointer_cast<const T>(known);
    auto made = std::make_shared<const T>(compute());
    keep(key, made, made->memoryBytes());
    return made;
  }

  // These are the two halves of remember(). recall() gives null for what is not kept.
  std::shared_ptr<const void> recall(Hash key);
  void keep(Hash key, std::shared_ptr<const void> value, size_t bytes);

  struct FolderUsage {
    std::string path;
    size_t files = 0;
    size_t memoryBytes = 0;
  };
  struct Usage {
    std::vector<FolderUsage> folders;  // most recently used first
    size_t memoryBytes = 0;
    size_t memoryLimit = 0;
    size_t scans = 0;  // how often a stage was indexed, since the start
  };
  Usage usage() const;
  size_t memoryLimit() const;

  // Drops the least recently used until the limit holds. Cheap when it does already.
  void trim();

 private:
  Turns& turns();
  OpenStage openOneOfMany(const std::string& path, uint32_t line, const Task& task);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace irnav
