#include "readers/mlir/layout.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "readers/mlir/conventions.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

// 1_2_cse.mlir has two: one for each level of nesting.
std::vector<int64_t> countersOf(std::string_view name) {
  std::vector<int64_t> counters;
  for (size_t digits = countDigits(name); digits > 0 && name.substr(digits).starts_with('_');
       digits = countDigits(name)) {
    counters.push_back(parseInteger(name.substr(0, digits)).value_or(INT64_MAX));
    name.remove_prefix(digits + 1);
  }
  return counters;
}

// The folder of the outermost operation, as far as the path still has the compiler's layout.
std::string_view treeRootOf(std::string_view path) {
  std::string_view folder = parentPath(path);
  for (size_t level = countersOf(fileName(path)).size(); level > 1 && isOperationFolder(fileName(folder));
       --level)
    folder = parentPath(folder);
  return folder;
}

// Whether the name can say where the file stands among its neighbours.
bool isNumbered(std::string_view name) {
  return !countersOf(name).empty() ||
         (name.ends_with(".mlir") && std::any_of(name.begin(), name.end(), isDigit));
}

bool isCopy(std::string_view name) { return !name.ends_with(".mlir") || contains(name, " "); }

struct Entry {
  const DumpFile* file;
  uint32_t section = 0;
  std::vector<int64_t> counters;

  const Section& range() const { return file->sections[section]; }
  std::string_view op() const { return std::string_view(range().entry).substr(0, range().entry.find(' ')); }
  std::string_view symbol() const { return trim(std::string_view(range().entry).substr(op().size())); }
  std::string_view folder() const { return parentPath(file->path); }

  Stage stage() const {
    std::string_view name = range().title;
    if (name.empty()) {
      name = fileName(file->path);
      for (size_t level = 0; level < counters.size(); ++level) name.remove_prefix(name.find('_') + 1);
      name = name.substr(0, name.rfind(".mlir"));
    }
    return {.path = file->path, .section = section, .line = range().firstLine, .name = std::string(name)};
  }
};

// Of two files in one place, the compiler's latest comes first.
bool dumpedBefore(const Entry& a, const Entry& b) {
  if (a.counters != b.counters) return a.counters < b.counters;
  if (a.counters.empty() || a.folder() != b.folder()) return naturallyBefore(a.file->path, b.file->path);
  return std::tuple(isCopy(fileName(a.file->path)), b.file->stamp.modifiedNs,
                    std::string_view(a.file->path)) <
         std::tuple(isCopy(fileName(b.file->path)), a.file->stamp.modifiedNs, std::string_view(b.file->path));
}

class Compilation {
 public:
  explicit Compilation(Folder& folder)
      : folder_(folder), number_(folder.tracks.empty() ? 0 : folder.tracks.back().compilation + 1) {}

  // `branch` is empty on the main track.
  StageId add(const Entry& entry, const std::string& branch) {
    Stage stage = entry.stage();
    auto [known, isNew] = tracks_.emplace(branch, kNone);
    if (isNew) known->second = addTrack(entry, branch.empty());
    stage.track = known->second;
    const StageId id = folder_.add(std::move(stage));
    if (branch.empty()) lastMain_ = id;
    return id;
  }

  void joinTracks() {
    const auto main = tracks_.find("");
    if (main == tracks_.end()) return;
    for (const auto& [branch, track] : tracks_) folder_.tracks[track].main = main->second;
  }

 private:
  TrackId addTrack(const Entry& entry, bool isMain) {
    if (isMain) return folder_.add(Track{.name = "main", .compilation = number_});
    // The sigil stays, since a function may well be called main.
    return folder_.add(Track{.name = std::string(entry.symbol().empty() ? entry.op() : entry.symbol()),
                             .kind = Track::Kind::Branch,
                             .compilation = number_,
                             .origin = lastMain_,
                             .rejoins = true});
  }

  Folder& folder_;
  uint32_t number_;
  std::map<std::string, TrackId> tracks_;
  StageId lastMain_ = kNone;
};

// A function keeps its track when a lowering turns func.func into llvm.func.
std::string branchOf(const Entry& entry) {
  return std::string(entry.symbol().empty() ? entry.op() : entry.symbol());
}

void arrangeLog(const DumpFile& file, Folder& folder) {
  // Of nested modules, the outermost is the one that is dumped last.
  std::string_view outermost;
  for (const Section& section : file.sections) {
    if (section.entry.starts_with("builtin.module")) outermost = section.entry;
  }
  Compilation compilation(folder);
  for (uint32_t section = 0; section < file.sections.size(); ++section) {
    const Entry entry{&file, section};
    const bool isMain = file.sections.size() == 1 || entry.range().entry == outermost || entry.op().empty();
    compilation.add(entry, isMain ? "" : branchOf(entry));
  }
  compilation.joinTracks();
}

void arrangeTree(std::vector<Entry>& entries, Folder& folder) {
  std::sort(entries.begin(), entries.end(), dumpedBefore);
  Compilation compilation(folder);
  std::vector<const Entry*> stale;
  const Entry* placed = nullptr;
  StageId placedStage = kNone;
  for (const Entry& entry : entries) {
    // Without a banner the files are not the pass manager's, and equal numbers mean nothing.
    const bool samePlace = placed != nullptr && !entry.counters.empty() &&
                           entry.counters == placed->counters && entry.folder() == placed->folder() &&
                           !entry.range().title.empty();
    if (!samePlace) {
      const bool nested =
          entry.counters.size() > 1 && !entry.range().title.empty() &&
          (isOperationFolder(fileName(entry.folder())) || kindOf(entry.op()) != OperatorKind::Module);
      const std::string_view name =
          entry.op() == "builtin.module" ? fileName(entry.folder()) : entry.symbol();
      placedStage = compilation.add(
          entry, nested ? joinPath(parentPath(entry.folder()), name.empty() ? entry.op() : name) : "");
      placed = &entry;
    } else if (entry.range().title == placed->range().title) {
      Stage view = entry.stage();
      view.track = folder.stages[placedStage].track;
      view.viewOf = placedStage;
      folder.add(std::move(view));
    } else {
      stale.push_back(&entry);
    }
  }
  compilation.joinTracks();
  if (stale.empty()) return;
  folder.warnings.push_back(counted(stale.size(), "file") + " left over from an earlier run, such as " +
                            stale[0]->file->path);
  Compilation earlier(folder);
  for (const Entry* entry : stale) {
    const StageId id = earlier.add(*entry, entry->counters.size() > 1 ? branchOf(*entry) : "");
    folder.stages[id].stale = true;
  }
  earlier.joinTracks();
}

}  // namespace

bool isOperationFolder(std::string_view name) { return std::count(name.begin(), name.end(), '_') >= 2; }

FolderExtent extentOf(const std::string& path) {
  const std::string_view name = fileName(path);
  if (!isNumbered(name)) return {path};
  const std::string_view root = treeRootOf(path);
  const bool isTree =
      countersOf(name).size() > 1 ? root != parentPath(path) : isOperationFolder(fileName(root));
  return {std::string(root), isTree ? limits::kFolderDepth : 0};
}

void arrange(const std::vector<DumpFile>& files, Folder& folder) {
  std::map<std::string_view, std::vector<Entry>, decltype(&naturallyBefore)> trees(&naturallyBefore);
  std::vector<const DumpFile*> logs;
  for (const DumpFile& file : files) {
    if (file.sections.size() == 1 && isNumbered(fileName(file.path))) {
      trees[treeRootOf(file.path)].push_back({&file, 0, countersOf(fileName(file.path))});
    } else {
      logs.push_back(&file);
    }
  }
  for (auto& [root, entries] : trees) arrangeTree(entries, folder);
  for (const DumpFile* log : logs) arrangeLog(*log, folder);
}

}  // namespace irnav::mlir
