// The processes of a run, and the stages of each that a question about ranks looks at.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queries/common/request.h"

namespace irnav {

// The dump of one process. A job is all the ranks in one folder.
struct RankDump {
  std::string job;
  std::optional<int64_t> rank;
  std::vector<const Track*> compilations;  // the main track of each, without those of an earlier run
};

// Job by job, in the order of ranks. They point into the folder.
std::vector<RankDump> rankDumpsOf(const Folder& folder);

// The number of the rank whose folder this path names.
std::optional<int64_t> rankOfFolder(std::string_view path);

// The stage of that compilation in which the program has just been cut, or kNone.
StageId cutStageOf(const Folder& folder, const Track& compilation);

}  // namespace irnav
