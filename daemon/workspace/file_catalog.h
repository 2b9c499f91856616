// What each file was when it was last looked at, and the contents that were read from it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "workspace/content.h"
#include "workspace/recognition.h"
#include "workspace/workspace.h"

namespace irnav {

class FileCatalog {
 public:
  struct Lookup {
    std::shared_ptr<const FileRecord> record;
    std::optional<Source> opened;  // when the file had to be looked at again
  };

  // Costs one stat while the file is unchanged; none if the caller has just taken `stamp`.
  Lookup lookUp(const std::string& path, const Task& task, std::optional<FileStamp> stamp = {});
  // For a file in which a scan has met stray characters.
  std::shared_ptr<const FileRecord> lookAgain(const Source& file, const Task& task);

  std::shared_ptr<Content> content(const FileRecord& record, size_t section);
  void attach(const FileRecord& record, size_t section, std::shared_ptr<Content> content);
  // True once for each state of a file, and only while the section has no content.
  bool claimFirstQuestion(const FileRecord& record, size_t section);

  // Forgets the files in or below `folder` that no longer exist.
  void forgetDeleted(const std::string& folder);

  // Forgets files, least recently used first, until `enough` says so.
  void evict(const std::function<bool()>& enough);

  std::vector<Workspace::FolderUsage> usage() const;
  size_t memoryBytes() const { return memoryBytes_; }

 private:
  struct Entry {
    std::shared_ptr<const FileRecord> record;
    std::vector<std::shared_ptr<Content>> contents;  // by section
    // Of the file's previous state, kept until it is read again: what did not change is then found by digest.
    std::vector<std::shared_ptr<Content>> previous;
    size_t attached = 0;
    bool wasAsked = false;
    uint64_t lastUse = 0;
  };
  using Entries = std::unordered_map<std::string_view, Entry>;  // A key is the path in its entry's record.

  std::shared_ptr<const FileRecord> current(const std::string& path, const std::optional<FileStamp>& stamp);
  Entry* entryOf(const FileRecord& record);  // null once the file has changed or been dropped
  void store(std::shared_ptr<const FileRecord> record);
  Entries::iterator erase(Entries::iterator entry);

  Turns turns_;
  mutable std::mutex mutex_;
  Entries entries_;
  uint64_t clock_ = 0;
  std::atomic<size_t> memoryBytes_ = 0;
};

}  // namespace irnav
