#include "readers/mlir/layout.h"

#include <fmt/format.h>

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

  // With --mlir-print-ir-module-scope, the banner names the function and the text is its module's.
  bool showsWholeModule() const { return contains(range().title, " @") && op() == "builtin.module"; }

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
  // A function goes through all its passes before the next one starts, which shows in whole modules.
  const auto turn = [](const Entry& entry) {
    const bool waits = entry.counters.size() > 1 && entry.showsWholeModule();
    return std::pair(entry.counters.empty() ? -1 : entry.counters[0],
                     waits ? entry.range().graphsAboveSubject + 1 : 0);
  };
  if (turn(a) != turn(b)) return turn(a) < turn(b);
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

  // `branch` is empty on the main track. `title` names a new branch.
  StageId add(const Entry& entry, const std::string& branch, const std::string& title) {
    Stage stage = entry.stage();
    auto [known, isNew] = tracks_.emplace(branch, kNone);
    if (isNew) known->second = addTrack(title, branch.empty());
    stage.track = known->second;
    stage.name += causeOf(stage);
    last_ = folder_.add(std::move(stage));
    if (branch.empty()) lastMain_ = last_;
    return last_;
  }

  void joinTracks() {
    const auto main = tracks_.find("");
    if (main == tracks_.end()) return;
    for (const auto& [branch, track] : tracks_) folder_.tracks[track].main = main->second;
  }

 private:
  // What a dump from before one pass shows is the work of the passes before. Empty after a dump of those.
  std::string causeOf(const Stage& stage) const {
    const auto passAbout = [&](StageId id) {
      std::string_view name = id == kNone ? std::string_view() : folder_.stages[id].name;
      return consume(name, "before ") ? name.substr(0, name.find(" (")) : std::string_view();
    };
    const Track& track = folder_.tracks[stage.track];
    const bool isMain = track.kind == Track::Kind::Main;
    const bool goesOn = !track.stages.empty() && (lastMain_ == kNone || track.stages.back() > lastMain_);
    const std::string_view last = passAbout(isMain ? last_ : goesOn ? track.stages.back() : lastMain_);
    if (!stage.name.starts_with("before ") || last.empty()) return {};
    const std::string_view first = isMain && last_ != lastMain_ ? passAbout(lastMain_) : "";
    return fmt::format(" (after {}{}{})", first, first.empty() ? "" : " … ", last);
  }

  TrackId addTrack(const std::string& title, bool isMain) {
    if (isMain) return folder_.add(Track{.name = "main", .compilation = number_});
    return folder_.add(Track{.name = title,
                             .kind = Track::Kind::Branch,
                             .compilation = number_,
                             .origin = lastMain_,
                             .rejoins = true});
  }

  Folder& folder_;
  uint32_t number_;
  std::map<std::string, TrackId> tracks_;
  StageId lastMain_ = kNone;
  StageId last_ = kNone;
};

// A function keeps its track when a lowering turns func.func into llvm.func. The sigil stays, since a
// function may well be called main.
std::string branchOf(const Entry& entry) {
  return std::string(entry.symbol().empty() ? entry.op() : entry.symbol());
}

// A log does not say in which module a function is. `dumps` are those of one name between two dumps of the
// whole, and `count` functions have that name. Gives for each the first dump of its function.
std::vector<size_t> tellNamesakesApart(const std::vector<const Section*>& dumps, size_t count) {
  const size_t each = dumps.size() / count;
  bool takeTurns = dumps.size() % count == 0;
  for (size_t at = each; takeTurns && at < dumps.size(); ++at)
    takeTurns = dumps[at]->title == dumps[at - each]->title;
  // Threads mix them, and then no dump is known to follow another.
  std::vector<size_t> firsts(dumps.size());
  for (size_t at = 0; at < dumps.size(); ++at) firsts[at] = takeTurns ? at - at % each : at;
  return firsts;
}

// Adds the sections from `first` to `last`, which lie beside the dump of the whole module, if there is one.
void addLogBranches(const DumpFile& file, uint32_t first, uint32_t last, const Section* whole,
                    Compilation& compilation) {
  std::map<std::string, std::vector<const Section*>> byName;
  for (uint32_t section = first; section < last; ++section)
    byName[branchOf({&file, section})].push_back(&file.sections[section]);
  std::map<std::string_view, size_t> repeats;
  if (whole != nullptr && first < last) {
    for (const std::string& name : whole->repeatedGraphs) ++repeats[name];
  }
  std::vector<std::string> suffixes(last - first);
  for (const auto& [name, dumps] : byName) {
    if (!repeats.contains(name)) continue;
    const std::vector<size_t> firsts = tellNamesakesApart(dumps, 1 + repeats[name]);
    for (size_t at = 0; at < dumps.size(); ++at)
      suffixes[dumps[at] - &file.sections[first]] =
          fmt::format(" (from line {})", dumps[firsts[at]]->firstLine);
  }
  for (uint32_t section = first; section < last; ++section) {
    const std::string branch = branchOf({&file, section}) + suffixes[section - first];
    compilation.add({&file, section}, branch, branch);
  }
}

void arrangeLog(const DumpFile& file, Folder& folder) {
  // Of nested modules, the outermost is the one that is dumped last.
  std::string_view outermost;
  for (const Section& section : file.sections) {
    if (section.entry.starts_with("builtin.module")) outermost = section.entry;
  }
  Compilation compilation(folder);
  const Section* whole = nullptr;
  uint32_t first = 0;
  for (uint32_t section = 0; section < file.sections.size(); ++section) {
    const Entry entry{&file, section};
    if (file.sections.size() > 1 && entry.range().entry != outermost && !entry.op().empty()) continue;
    addLogBranches(file, first, section, whole != nullptr ? whole : &entry.range(), compilation);
    compilation.add(entry, "", "");
    whole = &entry.range();
    first = section + 1;
  }
  addLogBranches(file, first, static_cast<uint32_t>(file.sections.size()), whole, compilation);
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
          entry.counters.size() > 1 && !entry.range().title.empty() && !entry.showsWholeModule() &&
          (isOperationFolder(fileName(entry.folder())) || kindOf(entry.op()) != OperatorKind::Module);
      const std::string_view name =
          entry.op() == "builtin.module" ? fileName(entry.folder()) : entry.symbol();
      const std::string_view outer = parentPath(entry.folder());
      const std::string title =
          (entry.counters.size() > 2 ? std::string(fileName(outer)) + "/" : "") + branchOf(entry);
      placedStage =
          compilation.add(entry, nested ? joinPath(outer, name.empty() ? entry.op() : name) : "", title);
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
    const StageId id =
        earlier.add(*entry, entry->counters.size() > 1 ? branchOf(*entry) : "", branchOf(*entry));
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
