#include "workspace/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <mutex>
#include <utility>

#include "support/error.h"
#include "support/line_reader.h"
#include "support/memory.h"
#include "support/text.h"
#include "workspace/content.h"
#include "workspace/file_catalog.h"
#include "workspace/folder_listing.h"
#include "workspace/memo_cache.h"
#include "workspace/not_a_dump.h"

namespace irnav {
namespace {

struct ArrangedFolder {
  Hash fingerprint = 0;
  bool settled = false;
  std::shared_ptr<const Folder> folder;
};

// The part of the file system that a path stands for.
struct Scope {
  FolderExtent extent;
  const Reader* owner = nullptr;  // when the path is a file
  std::string alias;              // a link under another name, and
  std::string aliased;            // the file that it leads to

  Hash key() const {
    return mix(hashOf("folder"), hashOf(extent.root), extent.depth, hashOf(alias),
               hashOf(owner != nullptr ? owner->format() : ""));
  }
};

size_t sectionAt(const FileRecord& record, uint32_t line) {
  const auto after = std::partition_point(record.sections.begin(), record.sections.end(),
                                          [&](const Section& section) { return section.firstLine <= line; });
  return after == record.sections.begin() ? 0 : after - record.sections.begin() - 1;
}

// Positions in `stages`: one of each size first, largest first, then the rest. So the long scans start early,
// and the copies of a stage come when it is known, and need only be hashed.
std::vector<size_t> indexingOrder(const Folder& folder, const std::vector<StageId>& stages) {
  // With this many, no one stage is worth asking for the size of all.
  constexpr size_t kMostOrdered = 10000;
  std::vector<std::pair<uint64_t, size_t>> bySize;
  for (size_t at = 0; at < stages.size(); ++at) {
    const std::string& path = folder.stages[stages[at]].path;
    bySize.emplace_back(stages.size() > kMostOrdered ? 0 : stampOf(path).value_or(FileStamp()).size, at);
  }
  std::ranges::stable_sort(bySize, std::greater(), &std::pair<uint64_t, size_t>::first);
  std::vector<size_t> order;
  std::vector<size_t> likelyCopies;
  std::optional<uint64_t> lastSize;
  for (const auto& [size, at] : bySize)
    (std::exchange(lastSize, size) == size ? likelyCopies : order).push_back(at);
  order.insert(order.end(), likelyCopies.begin(), likelyCopies.end());
  return order;
}

}  // namespace

struct Workspace::Parts {
  size_t memoryLimit;
  ContentStore contents;
  FileCatalog files;
  MemoCache memos;
  Turns turns;

  size_t memoryBytes() const { return contents.memoryBytes() + files.memoryBytes() + memos.memoryBytes(); }

  FileCatalog::Lookup requireDump(const std::string& path, const Task& task) {
    FileCatalog::Lookup found = files.lookUp(path, task);
    if (found.record->reader == nullptr) throw Error(whyFileIsNoDump(path));
    return found;
  }

  std::shared_ptr<Content> contentOf(const FileRecord& record, size_t section, std::optional<Source>& opened,
                                     const Task& task) {
    if (auto known = files.content(record, section)) return known;
    const std::string& path = record.path;
    const Section& range = record.sections[section];
    if (range.end - range.begin > limits::kFileBytes) {
      throw Error(fmt::format("{} holds {}, over the limit of {} MiB for one stage", path,
                              humanBytes(range.end - range.begin), limits::kFileBytes / limits::kMiB));
    }
    if (!opened) opened = Source::open(path);
    if (opened->stamp() != record.stamp) throw FileChanged(path + " keeps changing while it is being read");
    const Source text = record.tidied.value_or(record.wasReadWhole ? *opened : opened->watched());
    const Turns::Turn turn(turns, mix(hashOf(path), section), task);
    auto content = contents.obtain(*record.reader, text.slice(range.begin, range.end), task);
    files.attach(record, section, content);
    return content;
  }

  Scope scopeOf(const std::string& path, const Task& task) {
    const auto stamp = stampOf(path);
    if (!stamp) throwFileError(path, errno);
    if (stamp->isFolder()) return {{path, limits::kFolderDepth}};
    const Reader* reader = requireDump(path, task).record->reader;
    // A link that keeps its name belongs to the folder it is in; one such as latest.ir, to its target's.
    const auto target = linkTarget(path);
    if (target && fileName(*target) != fileName(path))
      return {reader->extentOf(*target), reader, path, *target};
    return {reader->extentOf(path), reader};
  }

  Folder arrange(const Scope& scope, const FolderListing& listing, const Task& task) {
    Folder folder{.root = scope.extent.root, .warnings = listing.warnings};
    constexpr size_t kManyFiles = 5000;
    std::vector<std::shared_ptr<const FileRecord>> records(listing.files.size());
    std::vector<std::string> failures(listing.files.size());
    parallelFor(
        records.size(), task,
        [&](size_t at) {
          try {
            records[at] = files.lookUp(listing.files[at].path, task, listing.files[at].stamp).record;
          } catch (const Cancelled&) {
            throw;
          } catch (const Error& error) {
            failures[at] = error.what();
          }
        },
        records.size() > kManyFiles ? "looking at files" : "");
    for (size_t at = 0; at < records.size(); ++at) {
      if (!records[at] && stampOf(listing.files[at].path)) folder.warnings.push_back(failures[at]);
    }
    for (const Reader* reader : allReaders()) {
      if (scope.owner != nullptr && scope.owner != reader) continue;
      std::vector<DumpFile> dumps;
      for (const auto& record : records) {
        if (record && record->reader == reader)
          dumps.push_back({record->path, record->sections, record->stamp});
      }
      if (dumps.empty()) continue;
      reader->arrange(dumps, folder);
      std::ranges::move(unreadStages(listing, *reader), std::back_inserter(folder.warnings));
    }
    std::ranges::move(lostStages(listing, folder), std::back_inserter(folder.warnings));
    if (validUtf8(folder.root) != folder.root) {
      folder.warnings.push_back(
          folder.root + " is not UTF-8, so other programs cannot open the paths in answers: rename it");
    }
    for (Stage& stage : folder.stages) {
      if (stage.path == scope.aliased) stage.path = scope.alias;
    }
    return folder;
  }
};

Workspace::Workspace(size_t memoryLimit) : parts_(new Parts{memoryLimit}) {}
Workspace::~Workspace() = default;

OpenStage Workspace::open(const std::string& path, uint32_t line, const Task& task) {
  const size_t scans = parts_->contents.scans();
  OpenStage stage = openOneOfMany(path, line, task);
  // What the scanner has freed, only this thread would reuse.
  if (parts_->contents.scans() > scans && stage.dump().memoryBytes() > limits::kMiB / 4) returnFreeMemory();
  return stage;
}

OpenStage Workspace::openOneOfMany(const std::string& path, uint32_t line, const Task& task) {
  auto [record, opened] = parts_->requireDump(path, task);
  std::shared_ptr<Content> content;
  try {
    content = parts_->contentOf(*record, sectionAt(*record, line), opened, task);
  } catch (const MetStrayCharacters&) {
    record = parts_->files.lookAgain(opened ? *opened : Source::open(path), task);
    if (record->reader == nullptr) throw Error(whyFileIsNoDump(path));
    content = parts_->contentOf(*record, sectionAt(*record, line), opened, task);
  }
  trim();
  const size_t section = sectionAt(*record, line);
  return {std::move(record), section, std::move(content), std::move(opened), *this, task};
}

std::optional<OpenStage> Workspace::openSurroundings(const std::string& path, uint32_t line,
                                                     const Task& task) {
  const auto record = parts_->requireDump(path, task).record;
  const size_t section = sectionAt(*record, line);
  const Section& whole = record->sections[section];
  const uint64_t size = whole.end - whole.begin;
  if (record->tidied || size < limits::kMiB || size > limits::kFileBytes || line < whole.firstLine ||
      !parts_->files.claimFirstQuestion(*record, section)) {
    return std::nullopt;
  }
  Source file = Source::open(path);
  if (file.stamp() != record->stamp) return std::nullopt;
  const Source stage = file.slice(whole.begin, whole.end);
  const auto part = record->reader->surroundings(stage, line - whole.firstLine + 1, task);
  if (!part || part->end - part->begin > size / 4) return std::nullopt;

  auto narrowed =
      std::make_shared<FileRecord>(FileRecord{path, record->stamp, record->settled, record->reader});
  narrowed->sections = {
      {whole.begin + part->begin, whole.begin + part->end, whole.firstLine + part->firstLine - 1}};
  auto content = parts_->contents.obtain(*record->reader, stage.slice(part->begin, part->end), task);
  return OpenStage(std::move(narrowed), 0, std::move(content), std::move(file), *this, task);
}

bool Workspace::isDump(const std::string& path, const Task& task) {
  return parts_->files.lookUp(path, task).record->reader != nullptr;
}

std::vector<uint32_t> Workspace::stageLines(const std::string& path, const Task& task) {
  const auto record = parts_->requireDump(path, task).record;
  std::vector<uint32_t> lines;
  lines.reserve(record->sections.size());
  for (const Section& section : record->sections) lines.push_back(section.firstLine);
  return lines;
}

std::shared_ptr<const Folder> Workspace::folder(const std::string& path, const Task& task) {
  const Scope scope = parts_->scopeOf(path, task);
  const FolderListing listing = listDumpFolder(scope.extent, scope.owner);
  const auto known = std::static_pointer_cast<const ArrangedFolder>(recall(scope.key()));
  if (known && known->settled && known->fingerprint == listing.fingerprint) return known->folder;

  if (known) parts_->files.forgetDeleted(scope.extent.root);
  auto folder = std::make_shared<const Folder>(parts_->arrange(scope, listing, task));
  if (folder->stages.empty()) throw Error(whyFolderHasNoDumps(scope.extent.root, listing));
  keep(scope.key(),
       std::make_shared<ArrangedFolder>(ArrangedFolder{listing.fingerprint, listing.settled, folder}),
       folder->stages.size() * (sizeof(Stage) + 2 * folder->stages[0].path.size()));
  return folder;
}

std::vector<std::string> Workspace::openAll(const Folder& folder, const std::vector<StageId>& stages,
                                            const Task& task, const Visit& visit) {
  constexpr int kAttempts = 3;
  const std::vector<size_t> order = indexingOrder(folder, stages);
  std::vector<std::string> failures(stages.size());
  const auto openOne = [&](size_t turn) {
    const size_t at = order[turn];
    std::optional<OpenStage> stage;
    for (int attempt = 0; attempt < kAttempts && !stage; ++attempt) {
      try {
        stage = openOneOfMany(folder.stages[stages[at]].path, folder.stages[stages[at]].line, task);
      } catch (const Cancelled&) {
        throw;
      } catch (const Error& error) {
        failures[at] = error.what();
      }
    }
    if (!stage) return;
    failures[at].clear();
    if (visit) visit(stages[at], *stage);
  };
  parallelFor(stages.size(), task, openOne, "reading stages");
  std::erase(failures, "");
  return failures;
}

Hash Workspace::fingerprint(const std::string& path, std::vector<std::string>* folders) {
  try {
    const Scope scope = parts_->scopeOf(path, Task());
    FolderListing listing = listDumpFolder(scope.extent, scope.owner);
    if (folders != nullptr) *folders = std::move(listing.folders);
    return listing.fingerprint;
  } catch (const Error& error) {
    return hashOf(error.what());
  }
}

Workspace::Usage Workspace::usage() const {
  return {parts_->files.usage(), parts_->memoryBytes(), parts_->memoryLimit, parts_->contents.scans()};
}

size_t Workspace::memoryLimit() const { return parts_->memoryLimit; }

void Workspace::trim() {
  const size_t limit = parts_->memoryLimit;
  parts_->memos.shrinkTo(limit / 4);
  if (parts_->memoryBytes() <= limit) return;
  // Going a little further than needed keeps the next few files from each paying for an eviction.
  parts_->files.evict([&] { return parts_->memoryBytes() <= limit - limit / 8; });
  returnFreeMemory();
}

Turns& Workspace::turns() { return parts_->turns; }

std::shared_ptr<const void> Workspace::recall(Hash key) { return parts_->memos.find(key); }

void Workspace::keep(Hash key, std::shared_ptr<const void> value, size_t bytes) {
  parts_->memos.put(key, std::move(value), bytes);
  trim();
}

}  // namespace irnav
