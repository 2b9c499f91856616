// Sorts the stages of one process into compilations and tracks. The next file is often not the next state of
// the same graph, so this goes by each file's entry graph.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/folder.h"
#include "readers/mindspore/file_names.h"

namespace irnav::mindspore {

// Of a file with no counter.
enum class Placement : uint8_t {
  OwnCompilation,
  Last,     // a side track after all stages of the last compilation
  Unknown,  // a side track that no way leads out of
};

class TrackSorter {
 public:
  TrackSorter(Folder& folder, std::string rank) : folder_(folder), rank_(std::move(rank)) {}

  // For the next file in counter order.
  TrackId trackFor(const FileName& name, const std::string& entry, bool isBackEndPass);

  TrackId trackApart(std::string_view title, Placement placement);

  // After the last file. A kernel graph whose types are known only at run time is left unfinished, and
  // compiled anew then. That makes the first attempt a side graph.
  void setAsideAbandonedKernelGraphs();

  // What follows has nothing to do with what came before.
  void forgetCompilations();

 private:
  struct Compilation {
    uint32_t number = 0;
    int64_t position = -1;
    std::set<std::string> mainStems;
    std::string mainEntry;
    bool sawRootInBackEnd = false;
    bool hasRun = false;
    bool awaitsFirstStage = true;  // it has at most a captured graph and side graphs so far
    TrackId main = kNone;
    TrackId lateRoot =
        kNone;  // a side graph that went to the back end after the run, as an eager gradient does
    std::map<std::string, TrackId> others;  // by name
  };

  Compilation& startCompilation();
  Compilation& compilationOfStage(int64_t position, const std::string& stem);
  TrackId sideTrack(const FileName& name, const std::string& entry, bool startsBackEnd);
  TrackId eagerTrack(const std::string& entry);
  TrackId mainTrack(Compilation& compilation);
  TrackId otherTrack(Compilation& compilation, const std::string& name, Track::Kind kind);

  Folder& folder_;
  std::string rank_;
  std::vector<Compilation> compilations_;
  std::map<std::string, size_t> compilationsOfSideGraphs_;
  std::map<std::string, TrackId> eagerTracks_;
  bool inBackEndPasses_ = false;
  size_t current_ = 0;
  uint32_t nextNumber_ = 0;
};

}  // namespace irnav::mindspore
