#include "readers/pypto/layout.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "support/text.h"

namespace irnav::pypto {
namespace {

// Takes "03_" off `text`.
std::optional<int64_t> takeNumber(std::string_view& text) {
  const size_t digits = countDigits(text);
  const auto number = parseInteger(text.substr(0, digits));
  text.remove_prefix(digits);
  consume(text, "_");
  return number;
}

std::optional<int64_t> numberAfter(std::string_view prefix, std::string_view name) {
  return consume(name, prefix) ? takeNumber(name) : std::nullopt;
}

// A milestone is a copy of the graph before or after one pass, under a name of its own.
struct Milestone {
  std::string_view name;  // A block graph's is followed by the number of its leaf.
  std::string_view pass;
  bool after;
};

constexpr std::array<Milestone, 6> kMilestones = {{
    {"Begin_TensorGraph", "RemoveRedundantReshape", false},
    {"End_TensorGraph", "ExpandFunction", false},
    {"Begin_TileGraph", "ExpandFunction", true},
    {"End_TileGraph", "SubgraphToFunction", false},
    {"Begin_BlockGraph_", "SubgraphToFunction", true},
    {"End_BlockGraph_", "CodegenPreproc", true},
}};

const Milestone* milestoneAt(std::string_view path) {
  const auto* found = std::ranges::find_if(
      kMilestones, [&](const Milestone& each) { return fileName(path).starts_with(each.name); });
  return found != kMilestones.end() && isFunctionFolder(fileName(parentPath(path))) ? found : nullptr;
}

// The hash in a leaf's name changes with its content; its number does not.
std::string leafTrack(std::string_view number) {
  const size_t digits = countDigits(number);
  return (digits == 1 ? "LEAF_0" : "LEAF_") + std::string(number.substr(0, digits));
}

// The run's folder, or the nearest that the path still shows.
std::string_view runFolderOf(std::string_view path) {
  std::string_view folder = parentPath(path);
  if (numberAfter("Pass_", fileName(folder)) || milestoneAt(path) != nullptr) folder = parentPath(folder);
  if (numberAfter("Strategy_", fileName(folder))) folder = parentPath(folder);
  return folder;
}

struct PassFile {
  const DumpFile* file;
  int64_t strategy = 0;
  int64_t pass = 0;
  int64_t counter = 0;
  int64_t passStarted = 0;  // two passes can share all their numbers
  bool after = false;
  bool isCopy = false;
  bool isAstray = false;  // a milestone whose pass left no dumps, so that its place is not known
  std::string_view identifier;
  std::string_view function;  // empty when the name is not PyPTO's
  std::string track;          // empty for the main one
  std::string_view folder;    // of its pass
  const Milestone* milestone = nullptr;
  std::string name;

  auto place() const { return std::tuple(strategy, pass, counter, passStarted, folder, identifier, after); }
};

PassFile entryOf(const DumpFile& file) {
  PassFile entry{.file = &file, .folder = parentPath(file.path)};
  entry.pass = numberAfter("Pass_", fileName(entry.folder)).value_or(0);
  entry.strategy = numberAfter("Strategy_", fileName(parentPath(entry.folder))).value_or(0);
  std::string_view name = fileName(file.path);
  entry.isCopy = !name.ends_with(".json") || contains(name, " ");
  name = name.substr(0, std::min(name.rfind(".json"), name.find(' ')));
  entry.name = entry.identifier = name;
  entry.milestone = milestoneAt(file.path);
  if (entry.milestone != nullptr) {
    entry.function = fileName(entry.folder);
    entry.pass = entry.milestone - kMilestones.data();
    if (entry.milestone->name.ends_with('_'))
      entry.track = leafTrack(name.substr(entry.milestone->name.size()));
    return entry;
  }
  entry.after = consume(name, "After_");
  if (!entry.after && !consume(name, "Before_")) return entry;
  entry.counter = takeNumber(name).value_or(0);
  entry.identifier = name.substr(0, name.find('_'));
  entry.name = (entry.after ? "" : "before ") + std::string(entry.identifier);
  name.remove_prefix(std::min(entry.identifier.size() + 1, name.size()));
  constexpr std::string_view kLeaf = "_LEAF_program_id_";
  if (const size_t leaf = name.rfind(kLeaf); leaf != std::string_view::npos) {
    entry.track = leafTrack(name.substr(leaf + kLeaf.size()));
    name = name.substr(0, leaf);
  } else if (name.ends_with("_ROOT")) {
    entry.track = "ROOT";
    name.remove_suffix(entry.track.size() + 1);
  }
  entry.function = name.empty() ? "function" : name;
  return entry;
}

// Gives each milestone the place of the dump that it copies. Without any such dumps, milestones keep their
// own order.
void placeMilestones(std::vector<PassFile>& entries) {
  if (std::ranges::all_of(entries, &PassFile::milestone)) return;
  for (PassFile& copy : entries) {
    if (copy.milestone == nullptr) continue;
    // A pass that runs again overwrites the milestone.
    const PassFile* original = nullptr;
    for (const PassFile& entry : entries) {
      const bool isOfPass = entry.milestone == nullptr && entry.strategy == copy.strategy &&
                            entry.folder.ends_with(copy.milestone->pass);
      if (isOfPass && (original == nullptr || original->place() < entry.place())) original = &entry;
    }
    if (original == nullptr) {
      copy.isAstray = true;
      copy.track = copy.name;
      continue;
    }
    std::tie(copy.strategy, copy.pass, copy.counter, copy.passStarted, copy.folder, copy.identifier,
             copy.after) = original->place();
    copy.after = copy.milestone->after;
    copy.isCopy = true;
  }
}

void arrangeFunction(std::vector<PassFile>& entries, Folder& folder) {
  placeMilestones(entries);
  std::sort(entries.begin(), entries.end(), [](const PassFile& a, const PassFile& b) {
    if (a.place() != b.place()) return a.place() < b.place();
    if (a.track != b.track)
      return a.track.size() != b.track.size() ? a.track.size() < b.track.size() : a.track < b.track;
    return std::tie(a.isCopy, a.file->path) < std::tie(b.isCopy, b.file->path);
  });
  const uint32_t compilation = folder.tracks.empty() ? 0 : folder.tracks.back().compilation + 1;
  std::map<std::string_view, TrackId> tracks;
  if (std::any_of(entries.begin(), entries.end(), [](const PassFile& entry) { return entry.track.empty(); }))
    tracks[""] = folder.add(Track{.name = "main", .compilation = compilation});
  const TrackId main = tracks.empty() ? kNone : tracks[""];
  StageId lastMain = kNone;
  StageId placed = kNone;
  const PassFile* previous = nullptr;
  for (const PassFile& entry : entries) {
    const auto [track, isNew] = tracks.emplace(entry.track, kNone);
    if (isNew) {
      track->second = folder.add(
          Track{.name = entry.track,
                .kind = entry.track == kCutShort || entry.isAstray ? Track::Kind::Side : Track::Kind::Branch,
                .compilation = compilation,
                .main = entry.isAstray ? kNone : main,
                .origin = lastMain});
    }
    Stage stage{.path = entry.file->path, .name = entry.name, .track = track->second};
    if (entry.isCopy && previous != nullptr && previous->place() == entry.place() &&
        previous->track == entry.track)
      stage.viewOf = placed;
    const bool isView = stage.viewOf != kNone;
    const StageId id = folder.add(std::move(stage));
    previous = &entry;
    if (isView) continue;
    placed = id;
    if (entry.track.empty()) lastMain = id;
  }
}

}  // namespace

bool isDumpFolder(std::string_view name) {
  return numberAfter("Pass_", name) || numberAfter("Strategy_", name);
}

bool isFunctionFolder(std::string_view name) {
  const std::string_view magic = name.substr(name.rfind('_') + 1);
  return name.starts_with("TENSOR_") ||
         (magic != name && !magic.empty() && countDigits(magic) == magic.size());
}

bool isReport(std::string_view name) {
  return name.ends_with("HealthReport.json") || name.ends_with("_Health_Report.json") ||
         name.ends_with("_Memory_Trace.json");
}

FolderExtent extentOf(const std::string& path) {
  const std::string_view name = fileName(path);
  if (!name.starts_with("Before_") && !name.starts_with("After_") && milestoneAt(path) == nullptr)
    return {path};
  const std::string_view root = runFolderOf(path);
  return {std::string(root), root == parentPath(path) ? 0U : 2U};
}

void arrange(const std::vector<DumpFile>& files, Folder& folder) {
  std::map<std::string_view, int64_t> started;
  for (const DumpFile& file : files) {
    int64_t& time = started.emplace(parentPath(file.path), INT64_MAX).first->second;
    time = std::min(time, file.stamp.modifiedNs);
  }
  std::map<std::pair<std::string_view, std::string_view>, std::vector<PassFile>> functions;
  for (const DumpFile& file : files) {
    PassFile entry = entryOf(file);
    if (file.sections[0].title == kCutShort) {
      entry.track = kCutShort;
      folder.warnings.push_back(file.path + " was cut short, so stepping passes over it");
    }
    entry.passStarted = started[entry.folder];
    const std::string_view function = entry.function.empty() ? std::string_view(file.path) : entry.function;
    functions[{runFolderOf(file.path), function}].push_back(std::move(entry));
  }
  for (auto& [key, entries] : functions) arrangeFunction(entries, folder);
}

}  // namespace irnav::pypto
