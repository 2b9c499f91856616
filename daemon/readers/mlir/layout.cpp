#include "readers/mlir/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "readers/mlir/placement.h"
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

// Triton keeps a kernel's stages side by side, as NAME.ttir and so on. This gives the file's place among
// them.
std::optional<size_t> kernelStageOf(std::string_view name) {
  constexpr std::array kEndings = {".source",    ".ttir",       ".glir", ".ttgir",
                                   ".ttadapter", ".ttsharedir", ".ttcir"};
  const auto* found = std::ranges::find_if(kEndings, [&](const char* end) { return name.ends_with(end); });
  return found == kEndings.end() ? std::nullopt : std::optional<size_t>(found - kEndings.begin());
}

bool isCopy(std::string_view name) { return !name.ends_with(".mlir") || contains(name, " "); }

struct Entry {
  const DumpFile* file;
  uint32_t section = 0;
  std::vector<int64_t> counters;

  const Section& range() const { return file->sections[section]; }
  std::string_view folder() const { return parentPath(file->path); }

  // With --mlir-print-ir-module-scope, the banner names the function and the text is its module's. This gives
  // the function's place in it, or 0.
  size_t placeOfSubject() const {
    const Section& section = range();
    const size_t at = section.title.find(" @");
    if (at == std::string::npos) return 0;
    const std::string_view symbol = std::string_view(section.title).substr(at + 1);
    const auto unit = std::ranges::find(section.units, symbol, &Unit::symbol);
    return unit == section.units.end() ? 0 : unit - section.units.begin();
  }

  Stage stage() const {
    std::string_view name = range().title;
    if (name.empty()) {
      name = fileName(file->path);
      for (size_t level = 0; level < counters.size(); ++level) name.remove_prefix(name.find('_') + 1);
      name = kernelStageOf(name) ? name.substr(name.rfind('.') + 1) : name.substr(0, name.rfind(".mlir"));
    }
    return {.path = file->path,
            .section = section,
            .line = range().firstLine,
            .name = std::string(name),
            .mishap = range().mishap};
  }
};

// Of two files in one place, the compiler's latest comes first.
bool dumpedBefore(const Entry& a, const Entry& b) {
  // A function goes through all its passes before the next one starts, which shows in whole modules.
  const auto turn = [](const Entry& entry) {
    return std::pair(entry.counters.empty() ? -1 : entry.counters[0],
                     entry.counters.size() > 1 ? entry.placeOfSubject() : 0);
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

  // The entries are in the order in which they were dumped. It gives their stages.
  std::vector<StageId> add(const std::vector<Entry>& entries) && {
    std::vector<Sighting> sightings;
    for (const Entry& entry : entries) {
      const bool inFolderOfItsOwn = entry.counters.size() > 1 && isOperationFolder(fileName(entry.folder()));
      const bool isWhole = entries.size() == 1 || entry.range().title.empty() || entry.counters.size() == 1;
      sightings.push_back({&entry.range(), isWhole, inFolderOfItsOwn ? entry.folder() : ""});
    }
    const Placement placement = placeInTree(sightings, mix(hashOf(entries[0].file->path), number_));
    const auto firstTrack = static_cast<TrackId>(folder_.tracks.size());
    std::vector<StageId> stages;
    for (size_t at = 0; at < entries.size(); ++at) {
      Stage stage = entries[at].stage();
      stage.track = trackAt(placement.paths[at], placement);
      stage.name += causeOf(stage);
      stages.push_back(last_ = folder_.add(std::move(stage)));
      if (placement.paths[at] == placement.root) lastMain_ = last_;
    }
    for (TrackId id = firstTrack; id < folder_.tracks.size(); ++id) {
      Track& track = folder_.tracks[id];
      track.main = knownTrackAt(placement.root);
      for (Hash path = track.path; path != placement.root && track.outer == kNone;)
        track.outer = knownTrackAt(path = placement.places.at(path).outer);
    }
    return stages;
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

  TrackId knownTrackAt(Hash path) const {
    const auto known = folder_.tracksByPath.find(path);
    return known == folder_.tracksByPath.end() ? kNone : known->second;
  }

  TrackId trackAt(Hash path, const Placement& placement) {
    if (const TrackId known = knownTrackAt(path); known != kNone) return known;
    if (path == placement.root)
      return folder_.add(Track{.name = "main", .compilation = number_, .path = path});
    return folder_.add(Track{.name = placement.places.at(path).name,
                             .kind = Track::Kind::Branch,
                             .compilation = number_,
                             .origin = lastMain_,
                             .rejoins = true,
                             .path = path});
  }

  Folder& folder_;
  uint32_t number_;
  StageId lastMain_ = kNone;
  StageId last_ = kNone;
};

void arrangeLog(const DumpFile& file, Folder& folder) {
  std::vector<Entry> entries;
  entries.reserve(file.sections.size());
  for (uint32_t section = 0; section < file.sections.size(); ++section) entries.push_back({&file, section});
  Compilation(folder).add(entries);
}

void arrangeKernel(std::vector<Entry>& entries, Folder& folder) {
  std::ranges::sort(entries, {}, [](const Entry& entry) { return kernelStageOf(entry.file->path); });
  Compilation(folder).add(entries);
}

void arrangeTree(std::vector<Entry>& entries, Folder& folder) {
  std::sort(entries.begin(), entries.end(), dumpedBefore);
  std::vector<Entry> current;
  std::vector<Entry> stale;
  std::vector<std::pair<const Entry*, size_t>> copies;  // each with its original in `current`
  for (const Entry& entry : entries) {
    // Without a banner the files are not the pass manager's, and equal numbers mean nothing.
    const bool samePlace = !current.empty() && !entry.counters.empty() &&
                           entry.counters == current.back().counters &&
                           entry.folder() == current.back().folder() && !entry.range().title.empty();
    if (samePlace && entry.range().title == current.back().range().title) {
      copies.emplace_back(&entry, current.size() - 1);
    } else {
      (samePlace ? stale : current).push_back(entry);
    }
  }
  const std::vector<StageId> stages = Compilation(folder).add(current);
  for (const auto& [entry, original] : copies) {
    Stage view = entry->stage();
    view.viewOf = stages[original];
    view.track = folder.stages[view.viewOf].track;
    folder.add(std::move(view));
  }
  if (stale.empty()) return;
  folder.warnings.push_back(counted(stale.size(), "file") + " left over from an earlier run, such as " +
                            stale[0].file->path);
  for (const StageId id : Compilation(folder).add(stale)) folder.stages[id].stale = true;
}

}  // namespace

bool isOperationFolder(std::string_view name) { return std::count(name.begin(), name.end(), '_') >= 2; }

FolderExtent extentOf(const std::string& path) {
  const std::string_view name = fileName(path);
  if (kernelStageOf(name)) return {std::string(parentPath(path))};
  if (!isNumbered(name)) return {path};
  const std::string_view root = treeRootOf(path);
  const bool isTree =
      countersOf(name).size() > 1 ? root != parentPath(path) : isOperationFolder(fileName(root));
  return {std::string(root), isTree ? limits::kFolderDepth : 0};
}

void arrange(const std::vector<DumpFile>& files, Folder& folder) {
  std::map<std::string_view, std::vector<Entry>, decltype(&naturallyBefore)> trees(&naturallyBefore);
  std::map<std::string_view, std::vector<Entry>> kernels;
  std::vector<const DumpFile*> logs;
  for (const DumpFile& file : files) {
    if (file.sections.size() == 1 && kernelStageOf(file.path)) {
      kernels[std::string_view(file.path).substr(0, file.path.rfind('.'))].push_back({&file});
    } else if (file.sections.size() == 1 && isNumbered(fileName(file.path))) {
      trees[treeRootOf(file.path)].push_back({&file, 0, countersOf(fileName(file.path))});
    } else {
      logs.push_back(&file);
    }
  }
  for (auto& [root, entries] : trees) arrangeTree(entries, folder);
  for (auto& [stem, entries] : kernels) arrangeKernel(entries, folder);
  for (const DumpFile* log : logs) arrangeLog(*log, folder);
}

}  // namespace irnav::mlir
