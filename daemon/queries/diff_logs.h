// Two logs of many stages are two runs. They may part at a pass that only one of them has.
#pragma once

#include "analysis/following/routes.h"
#include "queries/diff.h"

namespace irnav {

// Whether both places are whole files of several stages.
bool areTwoLogs(Request& request, const DiffArguments& arguments);

// A stage of each run, and the pass that made them differ.
struct Parting {
  StageId from = kNone;
  StageId to = kNone;
  std::string pass;
};

// Where two runs first part. `firstDiffering` is an index into the pairs, or their number.
std::optional<Parting> firstParting(Request& request, const Folder& from, const Folder& to,
                                    const DiffArguments& arguments, const PairedStages& paired,
                                    size_t firstDiffering);

}  // namespace irnav
