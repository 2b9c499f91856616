#include "readers/mindspore/tracks.h"

#include <algorithm>
#include <array>
#include <utility>

#include "readers/mindspore/names.h"

namespace irnav::mindspore {
namespace {

// These show a function being differentiated or expanded, which can have the main graph's name.
bool showsSideGraph(std::string_view title) {
  constexpr std::array<std::string_view, 9> kPrefixes = {"before_lift_", "after_lift_", "after_opt_",
                                                         "expand_",      "opt_resolve", "jit_forward_graph",
                                                         "primal_graph", "func_grad",   "bprop_expander_"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return title.starts_with(prefix); });
}

// Tracing and bytecode capture parse nothing. They write the graph that they captured, and stage 0 follows.
bool showsCapturedGraph(std::string_view title) {
  return title.starts_with("jit_trace_") || title == "graph_before_compile";
}

}  // namespace

void TrackSorter::forgetCompilations() {
  compilations_.clear();
  eagerTracks_.clear();
  compilationsOfSideGraphs_.clear();
}

void TrackSorter::setAsideAbandonedKernelGraphs() {
  const auto isBuilt = [&](const Track& track) {
    return std::ranges::any_of(
        track.stages, [&](StageId id) { return folder_.stages[id].name.starts_with("graph_build"); });
  };
  for (const Compilation& compilation : compilations_) {
    StageId lastOrigin = 0;
    for (const auto& [name, id] : compilation.others) {
      const Track& track = folder_.tracks[id];
      if (track.origin != kNone && isBuilt(track)) lastOrigin = std::max(lastOrigin, track.origin);
    }
    for (const auto& [name, id] : compilation.others) {
      Track& track = folder_.tracks[id];
      if (track.origin >= lastOrigin || isBuilt(track)) continue;
      track.kind = Track::Kind::Side;
      track.origin = kNone;
    }
  }
}

TrackSorter::Compilation& TrackSorter::startCompilation() {
  current_ = compilations_.size();
  return compilations_.emplace_back(Compilation{.number = nextNumber_++});
}

// Eager code compiles an operator whenever it first meets it. That must not renumber the compilations around
// it.
TrackId TrackSorter::eagerTrack(const std::string& entry) {
  const auto [known, isNew] = eagerTracks_.try_emplace(entry);
  if (isNew) {
    known->second = folder_.add(Track{.name = entry,
                                      .kind = Track::Kind::Branch,
                                      .compilation = compilations_[current_].number,
                                      .rank = rank_});
  }
  return known->second;
}

TrackSorter::Compilation& TrackSorter::compilationOfStage(int64_t position, const std::string& stem) {
  if (compilations_.empty()) return startCompilation();
  if (position == 0) {
    const Compilation& current = compilations_[current_];
    const bool isOpen =
        current.awaitsFirstStage && (current.main == kNone || current.mainStems.contains(stem));
    return isOpen ? compilations_[current_] : startCompilation();
  }
  const auto canContinue = [&](size_t at) {
    return compilations_[at].position < position && compilations_[at].mainStems.contains(stem);
  };
  if (canContinue(current_)) return compilations_[current_];
  // A compilation that a constexpr function started has ended, and the outer one goes on.
  if (current_ > 0 && canContinue(current_ - 1)) return compilations_[--current_];
  // A position that goes back starts a compilation whose first file is missing.
  return compilations_[current_].position < position ? compilations_[current_] : startCompilation();
}

TrackId TrackSorter::mainTrack(Compilation& compilation) {
  if (compilation.main != kNone) return compilation.main;
  compilation.main = folder_.add(Track{.name = "main", .compilation = compilation.number, .rank = rank_});
  for (const auto& [name, track] : compilation.others) folder_.tracks[track].main = compilation.main;
  return compilation.main;
}

TrackId TrackSorter::otherTrack(Compilation& compilation, const std::string& name, Track::Kind kind) {
  const auto [known, isNew] = compilation.others.try_emplace(name);
  if (isNew) {
    Track track{.name = name,
                .kind = kind,
                .compilation = compilation.number,
                .rank = rank_,
                .main = compilation.main};
    if (kind == Track::Kind::Branch && compilation.main != kNone) {
      const TrackId root = compilation.lateRoot == kNone ? compilation.main : compilation.lateRoot;
      track.origin = folder_.tracks[root].stages.back();
    }
    known->second = folder_.add(std::move(track));
  }
  return known->second;
}

TrackId TrackSorter::sideTrack(const FileName& name, const std::string& entry, bool startsBackEnd) {
  // An eager gradient is made after its function has run, and compiled after all the functions have.
  if (compilations_[current_].hasRun && !entry.empty())
    current_ = compilationsOfSideGraphs_.try_emplace(entry, current_).first->second;
  Compilation& compilation = compilations_[current_];
  const TrackId track =
      otherTrack(compilation, entry.empty() ? std::string(name.title) : entry, Track::Kind::Side);
  if (startsBackEnd && compilation.hasRun) compilation.lateRoot = track;
  return track;
}

TrackId TrackSorter::trackFor(const FileName& name, const std::string& entry, bool isBackEndPass) {
  const auto kernelGraph = kernelGraphNumber(entry);
  const std::string stem = graphStem(entry);
  const bool isStage = name.position && !kernelGraph;
  const bool followsBackEndPass = std::exchange(inBackEndPasses_, isBackEndPass && !kernelGraph);
  if (!isStage && compilations_.empty()) startCompilation();
  if (isEagerKernelGraph(entry)) return eagerTrack(entry);
  const bool isCapture = showsCapturedGraph(name.title);
  if (isCapture && (!compilations_[current_].awaitsFirstStage || compilations_[current_].main != kNone))
    startCompilation();
  Compilation& compilation = isStage ? compilationOfStage(*name.position, stem) : compilations_[current_];
  if (!isCapture && !showsSideGraph(name.title)) compilation.awaitsFirstStage = false;
  if (kernelGraph)
    return otherTrack(compilation, "kernel_graph" + std::string(*kernelGraph), Track::Kind::Branch);

  // A file that has lost its header shows whatever its name says.
  const bool hasMainStem =
      entry.empty() || compilation.mainStems.empty() || compilation.mainStems.contains(stem);
  bool isMain = isStage || (hasMainStem && !showsSideGraph(name.title));
  // The back end dumps the root and then each subgraph, and a recursive function has the root's stem.
  if (isMain && isBackEndPass) {
    isMain = entry == compilation.mainEntry || !compilation.sawRootInBackEnd;
    compilation.sawRootInBackEnd = compilation.sawRootInBackEnd || isMain;
  }
  if (!isMain)
    return sideTrack(name, entry, !followsBackEndPass && name.title.starts_with("hwopt_before_mindrt"));
  compilation.lateRoot = kNone;
  if (isStage && name.stageName(entry) == "execute") compilation.hasRun = true;
  if (isStage) compilation.position = *name.position;
  if (!entry.empty()) {
    compilation.mainStems.insert(stem);
    compilation.mainEntry = entry;
  }
  return mainTrack(compilation);
}

TrackId TrackSorter::trackApart(std::string_view title, Placement placement) {
  if (placement == Placement::OwnCompilation || compilations_.empty()) return mainTrack(startCompilation());
  const Compilation& last = compilations_.back();
  return folder_.add(Track{.name = std::string(title),
                           .kind = Track::Kind::Side,
                           .compilation = last.number,
                           .rank = rank_,
                           .main = placement == Placement::Last ? last.main : kNone});
}

}  // namespace irnav::mindspore
