#include "readers/mindspore/arrange.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "readers/mindspore/file_names.h"
#include "readers/mindspore/leftovers.h"
#include "readers/mindspore/tracks.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

struct Item {
  const DumpFile* file = nullptr;
  FileName name;
  Item* viewOf = nullptr;
  std::vector<const Item*> views;

  const std::string& entry() const { return file->sections[0].entry; }
  bool isFuncgraph() const { return file->sections[0].title == kFuncgraphSyntax; }
  bool isFailure() const {
    return file->sections[0].title == kFailedCompilation || name.title.starts_with("analyze_fail");
  }
  bool isTrace() const { return name.title == "trace_code_graph"; }
  int64_t counter() const { return name.counter.value_or(INT64_MAX); }
};

// Among files of one counter and title, the one that MindSpore wrote comes first.
bool comesBefore(const Item& a, const Item& b) {
  const auto key = [](const Item& item) {
    return std::tuple(item.counter(), item.name.title, item.isFuncgraph(), item.name.suffix != ".ir",
                      item.name.suffix.size(), std::string_view(item.file->path));
  };
  if (!a.name.counter && !b.name.counter && a.name.title != b.name.title) {
    return naturallyBefore(a.name.title, b.name.title);
  }
  return key(a) < key(b);
}

// `candidates` are in counter order.
Item* nearest(const std::vector<Item*>& candidates, const Item& item) {
  if (candidates.empty()) return nullptr;
  const auto after = std::ranges::lower_bound(candidates, item.counter(), {}, &Item::counter);
  if (after == candidates.begin()) return *after;
  Item* before = *std::prev(after);
  const bool afterIsNearer =
      after != candidates.end() && (*after)->counter() - item.counter() < item.counter() - before->counter();
  return afterIsNearer ? *after : before;
}

// `#03_inline_0003.ir#` and `Copy of 03_inline_0003.ir`. Only a few files can share a counter.
void findPrefixedCopies(std::vector<Item>& items) {
  constexpr size_t kNeighbours = 8;
  for (size_t at = 0; at < items.size() && items[at].name.counter; ++at) {
    Item& copy = items[at];
    for (size_t other = at - std::min(at, kNeighbours); other < std::min(at + kNeighbours, items.size());
         ++other) {
      const Item& original = items[other];
      const std::string_view title = original.name.title;
      if (original.counter() != copy.counter() || original.entry() != copy.entry() ||
          title.size() >= copy.name.title.size() || !copy.name.title.ends_with(title)) {
        continue;
      }
      const char before = copy.name.title[copy.name.title.size() - title.size() - 1];
      if (isDigit(before) || isLetter(before)) continue;
      copy.name = original.name;
      copy.name.suffix = ".ir copy";
    }
  }
}

bool showOtherGraphs(const Item& a, const Item& b) {
  return !a.entry().empty() && !b.entry().empty() && a.entry() != b.entry();
}

// A renamed copy stands for the first stage that it equals byte for byte.
Item* stageEqualTo(const Item& copy, std::span<Item> items) {
  try {
    std::optional<Digest> digest;
    for (Item& item : items) {
      if (!item.name.counter) break;
      if (item.viewOf != nullptr || item.file->stamp.size != copy.file->stamp.size) continue;
      if (!digest) digest = Source::open(copy.file->path).digest();
      if (Source::open(item.file->path).digest() == *digest) return &item;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): reading the file for a question reports the cause
  }
  return nullptr;
}

void findViews(std::vector<Item>& items) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Item*>> byEntryAndTitle;
  Item* previous = nullptr;
  for (Item& item : items) {
    if (previous != nullptr && item.name.counter && item.name.counter == previous->name.counter &&
        item.name.title == previous->name.title && !showOtherGraphs(item, *previous)) {
      item.viewOf = previous;
      continue;
    }
    previous = &item;
    if (!item.name.counter || item.isFuncgraph() || item.isTrace()) continue;
    const std::string_view title =
        item.name.title.starts_with("graph_build") ? "trace_code_graph" : item.name.title;
    byEntryAndTitle[{item.entry(), title}].push_back(&item);
    if (title == "trace_code_graph" || item.entry().empty()) continue;
    byEntryAndTitle[{item.entry(), ""}].push_back(&item);
  }
  constexpr size_t kMostRenamed = 16;  // each may cost reading many stages
  size_t renamed = 0;
  for (Item& item : items) {
    if (item.viewOf != nullptr) {
      if (item.viewOf->viewOf != nullptr) item.viewOf = item.viewOf->viewOf;
    } else if (item.isFuncgraph() || item.isTrace()) {
      item.viewOf = nearest(byEntryAndTitle[{item.entry(), item.name.title}], item);
      if (item.viewOf == nullptr && item.isTrace())
        item.viewOf = nearest(byEntryAndTitle[{item.entry(), ""}], item);
    } else if (!item.name.counter && !item.isFailure() && ++renamed <= kMostRenamed) {
      item.viewOf = stageEqualTo(item, items);
    }
    if (item.viewOf != nullptr) item.viewOf->views.push_back(&item);
  }
}

class ProcessArranger {
 public:
  ProcessArranger(Folder& folder, std::string_view path, std::string rank)
      : folder_(folder), path_(path), tracks_(folder, std::move(rank)) {}

  void run(std::vector<Item>& items) {
    std::ranges::sort(items, comesBefore);
    findPrefixedCopies(items);
    std::ranges::sort(items, comesBefore);
    findViews(items);
    std::vector<const Item*> counted;
    std::vector<const Item*> others;
    for (const Item& item : items) {
      if (item.viewOf == nullptr)
        (item.name.counter && !item.isFailure() ? counted : others).push_back(&item);
    }
    const auto leftovers = takeLeftovers(counted);
    addInOrder(counted, false);
    for (const Item* item : others) {
      // A failure ends its compilation. Any other file without a counter may be from any point of it.
      const Placement placement = item->isFailure() ? Placement::Last : Placement::Unknown;
      add(*item,
          tracks_.trackApart(item->name.title, counted.empty() ? Placement::OwnCompilation : placement),
          false);
    }
    if (leftovers.earlier.empty() && leftovers.unknown.empty()) return;

    warn(leftovers);
    tracks_.forgetCompilations();
    std::vector<const Item*> earlier = leftovers.earlier;
    // Still older processes may have left files too.
    const auto rest = takeLeftovers(earlier);
    addInOrder(earlier, true);
    for (const auto* apart : {&leftovers.unknown, &rest.earlier, &rest.unknown}) {
      for (const Item* item : *apart)
        add(*item, tracks_.trackApart(item->name.title, Placement::OwnCompilation), true);
    }
  }

 private:
  struct Leftovers {
    int64_t repeatedCounter = 0;
    std::vector<const Item*> earlier;
    std::vector<const Item*> unknown;
  };

  static Leftovers takeLeftovers(std::vector<const Item*>& items) {
    const auto repeat = std::ranges::adjacent_find(items, {}, &Item::counter);
    if (repeat == items.end()) return {};
    Leftovers leftovers{(*repeat)->counter()};
    std::vector<CountedFile> files;
    files.reserve(items.size());
    for (const Item* item : items) files.push_back({item->file, item->counter()});
    const std::vector<Origin> origins = originsOf(files);
    std::vector<const Item*> latest;
    for (size_t at = 0; at < items.size(); ++at) {
      auto& older = origins[at] == Origin::Earlier ? leftovers.earlier : leftovers.unknown;
      (origins[at] == Origin::Latest ? latest : older).push_back(items[at]);
    }
    items = std::move(latest);
    return leftovers;
  }

  void warn(const Leftovers& leftovers) {
    const size_t count = leftovers.earlier.size() + leftovers.unknown.size();
    folder_.warnings.push_back(
        fmt::format("{} holds dumps of more than one run (counter {:04} is used twice): {} {} stale and kept "
                    "apart. Empty the "
                    "folder before dumping again",
                    path_, leftovers.repeatedCounter, counted(count, "file"),
                    leftovers.unknown.empty() ? (count == 1 ? "is" : "are") : "may be"));
  }

  void addInOrder(const std::vector<const Item*>& items, bool stale) {
    for (const Item* item : items) {
      const bool isBackEndPass = item->name.title.starts_with("hwopt_");
      add(*item, tracks_.trackFor(item->name, item->entry(), isBackEndPass), stale);
    }
    tracks_.setAsideAbandonedKernelGraphs();
  }

  void add(const Item& item, TrackId track, bool stale) {
    const auto stageOf = [&](const Item& each, StageId viewOf) {
      return Stage{.path = each.file->path,
                   .name = each.name.stageName(each.entry()),
                   .track = track,
                   .viewOf = viewOf,
                   .stale = stale};
    };
    // Views go where their own counters put them, which for a .dat twin is just before its stage.
    auto view = item.views.begin();
    const auto before =
        std::ranges::count_if(item.views, [&](auto* each) { return each->counter() < item.counter(); });
    const auto id = static_cast<StageId>(folder_.stages.size() + before);
    for (; folder_.stages.size() < id; ++view) folder_.add(stageOf(**view, id));
    folder_.add(stageOf(item, kNone));
    for (; view != item.views.end(); ++view) folder_.add(stageOf(**view, id));
  }

  Folder& folder_;
  std::string_view path_;
  TrackSorter tracks_;
};

using Processes = std::vector<std::pair<std::string_view, std::vector<Item>>>;

Processes groupByProcess(const std::vector<DumpFile>& files) {
  std::map<std::string_view, std::vector<Item>> byFolder;
  for (const DumpFile& file : files) {
    byFolder[processFolder(file.path)].push_back({&file, FileName::of(fileName(file.path))});
  }
  Processes processes(std::make_move_iterator(byFolder.begin()), std::make_move_iterator(byFolder.end()));
  std::ranges::sort(processes, naturallyBefore, &Processes::value_type::first);
  return processes;
}

// The shortest names that tell the folders apart: nothing for the only one, rank_N where that is enough.
std::vector<std::string> ranksOf(const Processes& processes, std::string_view root) {
  const auto isFailureFolder = [](std::string_view path) { return fileName(path) == "om"; };
  std::map<std::string_view, size_t> nameCounts;
  size_t dumpFolders = 0;
  for (const auto& [path, items] : processes) {
    ++nameCounts[fileName(path)];
    dumpFolders += isFailureFolder(path) ? 0 : 1;
  }
  std::vector<std::string> ranks;
  for (const auto& [path, items] : processes) {
    const std::string_view name = fileName(path);
    if (isRankFolder(name) && nameCounts[name] == 1) {
      ranks.emplace_back(name);
    } else {
      const bool needsNone =
          path == root || !isInside(path, root) || (dumpFolders == 1 && !isFailureFolder(path));
      ranks.emplace_back(needsNone ? "" : relativePath(path, root));
    }
  }
  return ranks;
}

}  // namespace

void arrange(const std::vector<DumpFile>& files, Folder& folder) {
  Processes processes = groupByProcess(files);
  const std::vector<std::string> ranks = ranksOf(processes, folder.root);
  for (size_t at = 0; at < processes.size(); ++at) {
    ProcessArranger(folder, processes[at].first, ranks[at]).run(processes[at].second);
  }
}

}  // namespace irnav::mindspore
