// Pairs the graphs of two stages, and settles those whose bodies did not change without looking further.
#pragma once

#include "analysis/matching/matching.h"
#include "analysis/matching/regions/side.h"

namespace irnav::regions {

struct PairedGraphs {
  std::vector<Link> links;                       // of headers, and of all nodes in unchanged graphs
  std::array<std::vector<Dwelling>, 2> changed;  // the graphs that are left to match node by node
};
PairedGraphs pairGraphs(const Program& from, const Program& to, const CommonPart& common);

// For two stages whose places in a tree are not known: if one shows a function and the other more, this is
// the function and its own copy.
CommonPart guessCommonPart(const Program& from, const Program& to);

}  // namespace irnav::regions
