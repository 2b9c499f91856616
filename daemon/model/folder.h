// A folder of dumps as stages, tracks and compilations. It holds no content, only the order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/dump.h"

namespace irnav {

using StageId = uint32_t;
using TrackId = uint32_t;

// The part of a file that holds one stage: usually all of it, but a log holds many.
struct Section {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t firstLine = 1;
  std::string entry;  // the graph that it shows
  std::string title;  // whatever else its reader needs to place it, such as a banner
  // Where a stage shows many graphs: the names that more than one has, once for each repeat, and how many
  // stand above the graph that its title names.
  std::vector<std::string> repeatedGraphs;
  uint32_t graphsAboveSubject = 0;
};

struct Stage {
  std::string path;
  uint32_t section = 0;  // which of the file's sections
  uint32_t line = 1;     // where it starts
  std::string name;      // without counters, so that two runs agree: opt_a, type_inference
  TrackId track = kNone;
  // Set on another view of a stage, such as a twin in an older syntax. One can step out of a view but never
  // lands on it. It has the track of its stage, but is not among that track's stages.
  StageId viewOf = kNone;
  bool stale = false;  // left over from an earlier process; it is in a compilation of its own
};

struct Track {
  enum class Kind : uint8_t {
    Main,
    Branch,  // takes over a part of the main graph: a kernel graph, one function of a module
    Side,    // shows something else in passing; stepping skips it
  };
  std::string name;  // main, kernel_graph0
  Kind kind = Kind::Main;
  uint32_t compilation = 0;  // from 0, counted within the rank
  std::string rank;          // the sub-folder of a process with its own counter (rank_0), or empty
  TrackId main = kNone;      // the main track of its compilation, if there is one
  StageId origin = kNone;    // for a branch: the last main stage before its first
  // A branch whose work shows in the main track's later stages, as a function's does in its module.
  // A kernel graph does not rejoin: later main stages show the front-end graph again.
  bool rejoins = false;
  std::vector<StageId> stages;
};

struct Folder {
  std::string root;
  std::vector<Stage> stages;  // rank by rank, in the order they were dumped
  std::vector<Track> tracks;
  std::vector<std::string> warnings;

  const Track& trackOf(StageId id) const { return tracks[stages[id].track]; }

  // The stage that holds this line of this file, or kNone.
  StageId find(std::string_view path, uint32_t line = 1) const;

  // Appends the stage, and lists it on its track unless it is a view.
  StageId add(Stage stage);
  TrackId add(Track track);
};

}  // namespace irnav
