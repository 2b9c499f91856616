// A folder of dumps as stages, tracks and compilations. It holds no content, only the order.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/dump.h"
#include "model/mishap.h"

namespace irnav {

using StageId = uint32_t;
using TrackId = uint32_t;

// A graph that a section shows, as far as a glance at the text tells.
struct Unit {
  std::string op;
  std::string symbol;
  uint32_t parent = kNone;
  std::bitset<256> sketch = {};  // of its first operations, to tell it from its namesakes
};

// The part of a file that holds one stage: usually all of it, but a log holds many.
struct Section {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t firstLine = 1;
  std::string entry;            // the graph that it shows
  std::string title;            // whatever else its reader needs to place it, such as a banner
  std::vector<Unit> units;      // in text order, where a stage may show any subtree of the program
  bool looksOutermost = false;  // it is printed as only the whole program is
  std::shared_ptr<const Mishap> mishap;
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
  std::shared_ptr<const Mishap> mishap = {};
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
  // In a run that is one tree (see nesting.h): the place of what the track shows, which is never 0, and the
  // nearest track that shows that too.
  Hash path = 0;
  TrackId outer = kNone;
  std::vector<StageId> stages;
};

struct Folder {
  std::string root;
  std::vector<Stage> stages;  // rank by rank, in the order they were dumped
  std::vector<Track> tracks;
  std::vector<std::string> warnings;
  std::unordered_map<Hash, TrackId> tracksByPath;

  const Track& trackOf(StageId id) const { return tracks[stages[id].track]; }
  bool isTree(StageId id) const { return trackOf(id).path != 0; }

  // The stage that holds this line of this file, or kNone.
  StageId find(std::string_view path, uint32_t line = 1) const;

  // Appends the stage, and lists it on its track unless it is a view.
  StageId add(Stage stage);
  TrackId add(Track track);
};

}  // namespace irnav
