#include "workspace/file_catalog.h"

#include <algorithm>
#include <cerrno>
#include <map>
#include <unordered_set>
#include <utility>

namespace irnav {

std::shared_ptr<const FileRecord> FileCatalog::current(const std::string& path,
                                                       const std::optional<FileStamp>& stamp) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(path);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  entry.lastUse = ++clock_;
  if (entry.record->settled && entry.record->stamp == stamp) return entry.record;
  if (!stamp) erase(found);
  return nullptr;
}

FileCatalog::Lookup FileCatalog::lookUp(const std::string& path, const Task& task,
                                        std::optional<FileStamp> stamp) {
  if (!stamp) stamp = stampOf(path);
  if (auto known = current(path, stamp)) return {std::move(known)};
  const Turns::Turn turn(turns_, hashOf(path), task);
  if (auto known = current(path, stamp)) return {std::move(known)};
  Source file = Source::open(path);
  auto record = std::make_shared<const FileRecord>(recognise(file, false, task));
  // Background work, which nobody waits for, may have looked meanwhile and be attaching contents.
  if (auto known = current(path, record->stamp)) return {std::move(known), std::move(file)};
  store(record);
  return {std::move(record), std::move(file)};
}

std::shared_ptr<const FileRecord> FileCatalog::lookAgain(const Source& file, const Task& task) {
  auto record = std::make_shared<const FileRecord>(recognise(file, true, task));
  store(record);
  return record;
}

void FileCatalog::store(std::shared_ptr<const FileRecord> record) {
  const std::scoped_lock lock(mutex_);
  Entries::node_type known = entries_.extract(record->path);
  if (known) known.key() = record->path;
  Entry& entry = known ? entries_.insert(std::move(known)).position->second : entries_[record->path];
  memoryBytes_ += record->memoryBytes() - (entry.record ? entry.record->memoryBytes() : 0);
  if (entry.attached > 0) entry.previous = std::move(entry.contents);
  if (record->sections.empty()) entry.previous.clear();
  entry.contents.assign(record->sections.size(), nullptr);
  entry.attached = 0;
  entry.wasAsked = entry.wasAsked && entry.record->stamp == record->stamp;
  entry.lastUse = ++clock_;
  entry.record = std::move(record);
}

FileCatalog::Entry* FileCatalog::entryOf(const FileRecord& record) {
  const auto found = entries_.find(record.path);
  return found == entries_.end() || found->second.record.get() != &record ? nullptr : &found->second;
}

std::shared_ptr<Content> FileCatalog::content(const FileRecord& record, size_t section) {
  const std::scoped_lock lock(mutex_);
  const Entry* entry = entryOf(record);
  return entry == nullptr ? nullptr : entry->contents[section];
}

void FileCatalog::attach(const FileRecord& record, size_t section, std::shared_ptr<Content> content) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = entryOf(record);
  if (entry == nullptr) return;
  if (!entry->contents[section]) ++entry->attached;
  entry->contents[section] = std::move(content);
  if (entry->attached == entry->contents.size()) entry->previous.clear();
}

bool FileCatalog::claimFirstQuestion(const FileRecord& record, size_t section) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = entryOf(record);
  return entry != nullptr && !entry->contents[section] && !std::exchange(entry->wasAsked, true);
}

FileCatalog::Entries::iterator FileCatalog::erase(Entries::iterator entry) {
  memoryBytes_ -= entry->second.record->memoryBytes();
  return entries_.erase(entry);
}

void FileCatalog::forgetDeleted(const std::string& folder) {
  const std::string prefix = joinPath(folder, "");
  std::vector<std::string> paths;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [path, entry] : entries_) {
      if (path.starts_with(prefix)) paths.emplace_back(path);
    }
  }
  std::erase_if(paths, [](const std::string& path) { return stampOf(path).has_value(); });
  const std::scoped_lock lock(mutex_);
  for (const std::string& path : paths) {
    if (const auto found = entries_.find(path); found != entries_.end()) erase(found);
  }
}

void FileCatalog::evict(const std::function<bool()>& enough) {
  const std::scoped_lock lock(mutex_);
  std::vector<Entries::iterator> byAge;
  for (auto each = entries_.begin(); each != entries_.end(); ++each) byAge.push_back(each);
  std::sort(byAge.begin(), byAge.end(), [](auto a, auto b) { return a->second.lastUse < b->second.lastUse; });
  for (const auto entry : byAge) {
    if (enough()) return;
    erase(entry);
  }
}

std::vector<Workspace::FolderUsage> FileCatalog::usage() const {
  struct Tally {
    Workspace::FolderUsage usage;
    uint64_t lastUse = 0;
    std::unordered_set<const Content*> counted;
  };
  std::map<std::string, Tally> byRoot;
  const std::scoped_lock lock(mutex_);
  for (const auto& [path, entry] : entries_) {
    if (entry.attached == 0) continue;
    const std::string root = entry.record->reader->extentOf(entry.record->path).root;
    Tally& tally = byRoot[root];
    tally.usage.path = root;
    ++tally.usage.files;
    tally.lastUse = std::max(tally.lastUse, entry.lastUse);
    for (const auto& content : entry.contents) {
      if (content && tally.counted.insert(content.get()).second)
        tally.usage.memoryBytes += content->memoryBytes();
    }
  }
  std::map<uint64_t, Workspace::FolderUsage, std::greater<>> byUse;
  for (auto& [root, tally] : byRoot) byUse[tally.lastUse] = std::move(tally.usage);
  std::vector<Workspace::FolderUsage> folders;
  folders.reserve(byUse.size());
  for (auto& [lastUse, folder] : byUse) folders.push_back(std::move(folder));
  return folders;
}

}  // namespace irnav
