// The stages of a folder in order, with what each of them changed.
#pragma once

#include "analysis/diff/diff.h"
#include "queries/common/request.h"

namespace irnav {

struct StagesArguments {
  Place at;
  bool changed = false;
  bool ends = false;
  bool quick = false;
};

// How many nodes one stage adds to another, removes from it, and modifies.
struct ChangeCounts {
  std::optional<bool> changed = {};
  std::optional<size_t> added = {};
  std::optional<size_t> removed = {};
  std::optional<size_t> modified = {};
};
ChangeCounts countsOf(const Diff& diff);

struct StageRow : StageInfo, ChangeCounts {
  uint32_t compilation = 0;
  std::string track = {};
  Track::Kind kind = Track::Kind::Main;
  std::string rank = {};
  bool stale = false;
  bool view = false;
  std::optional<uint32_t> nodes = {};
  // Of the last stage that changes a track, in a job of several ranks. Ranks that are alike have the same.
  Hash likeness = 0;
  std::shared_ptr<const Mishap> mishap = {};
};

namespace query {
std::vector<StageRow> stages(Request& request, const StagesArguments& arguments);
}

}  // namespace irnav
